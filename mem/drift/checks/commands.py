"""Scripts, targets, subcommands and flags that are gone."""

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Tie
from mem.source.facts import Kind
from mem.source.syntaxes import is_code, is_internal


def lost_command(claim: Claim, scene: Scene) -> Drift | None:
    code, (runner, _, word) = scene.code, claim.name.partition(" ")
    if not (ending := scene.losses.of_fact(claim.name, Kind.COMMAND)):
        return None
    if runner == "script" and code.index.sites(word, Kind.DEPENDENCY):  # `yarn jest` runs that too
        return None
    return Drift(
        kind="command",
        claim=claim,
        tie=Tie.LOOSE if is_internal(ending.path) else Tie.NAMED,
        commit=ending.edit.commit,
        path=ending.path,
        successor=code.successor(ending),
        is_internal=True,
    )


def lost_subcommand(claim: Claim, scene: Scene) -> Drift | None:
    code, name = scene.code, claim.name
    if not code.removing(name) or not code.project.is_program(claim.owner):
        return None
    if not (ending := scene.losses.of_fact(name, Kind.SUBCOMMAND)) or is_internal(ending.path):
        return None
    offered = [p for p in code.index.holders(name) if is_code(p) and not is_internal(p)]
    quoting = [facts for facts in map(code.index.facts, offered) if name in facts.literals]
    # Beside other subcommands it may be an alias, or one that is declared in another way.
    if any(fact.kind is Kind.SUBCOMMAND for facts in quoting for fact in facts.defined):
        return None
    tie = Tie.LOOSE if quoting else Tie.RESOLVED
    return Drift("subcommand", claim, tie, ending.edit.commit, ending.path, code.successor(ending))


def lost_flag(claim: Claim, scene: Scene) -> Drift | None:
    code = scene.code
    if not code.removing(claim.name):
        return None
    is_ours = bool(claim.owner) and code.project.is_program(claim.owner)
    if (claim.owner and not is_ours) or not (loss := scene.losses.of_flag(claim.name)):
        return None
    is_declared = loss.role == "definition"
    if is_ours and (is_declared or not loss.lingers):
        tie = Tie.NAMED if loss.lingers else Tie.RESOLVED
    else:
        tie = Tie.NAMED if is_declared and not loss.lingers else Tie.LOOSE
    return Drift(
        kind="flag",
        claim=claim,
        tie=tie,
        commit=loss.ending.edit.commit,
        path=loss.ending.path,
        successor=code.successor(loss.ending) if is_declared else "",
        is_internal=is_internal(loss.ending.path),
        why=f"{loss.role} ours={is_ours} lingers={loss.lingers}",
    )
