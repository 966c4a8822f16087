"""Makes a small shop's repository, whose memory has begun to rot.

    python examples/demo.py build/demo

Dates count back from today, so the findings are the same on any day.
"""

import os
import shutil
import stat
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from textwrap import dedent

MARK = ".git/mem-demo"
SECTIONS = (
    "Context",
    "Decision",
    "Rationale",
    "Alternatives Considered",
    "Consequences",
    "Follow-up",
)


def ago(days: int) -> date:
    return date.today() - timedelta(days)


SQLITE = f"decisions/{ago(240)}-store-orders-in-sqlite.md"
POSTGRES = f"decisions/{ago(75)}-move-orders-to-postgresql.md"

POOL = f"decisions/{ago(30)}-pool-connections-in-pgbouncer.md"
FILES = f"decisions/{ago(400)}-keep-orders-in-json-files.md"


def decision(title: str, fields: str, *texts: str) -> str:
    sections = (f"\n## {name}\n{text}\n" for name, text in zip(SECTIONS, texts, strict=True))
    return f"---\n{fields}\n---\n# {title}\n{''.join(sections)}"


def task(title: str, fields: str, goal: str) -> str:
    return f"---\n{fields}\n---\n# {title}\n\n## Goal\n{goal}\n"


SOURCE = {
    "pyproject.toml": """
        [project]
        name = "shop"
        version = "1.0"
        description = "A web shop for second-hand books."

        [tool.pytest.ini_options]
        pythonpath = ["src"]
        """,
    "src/shop/cart.py": """
        CART_TTL_MINUTES = 30


        def total_cents(lines):
            return sum(price * quantity for price, quantity in lines)


        def apply_coupon(total, coupon):
            saving = total * coupon.percent // 100
            return max(total - saving, 0)
        """,
    "src/shop/billing.py": """
        from shop.cart import total_cents


        def charge(gateway, order):
            return gateway.charge(total_cents(order.lines), idempotency_key=order.id)
        """,
}

FIRST_PAGES = {
    "MEM/architecture/system-overview.md": """
        # System overview

        One process serves the shop. A [cart](../../src/shop/cart.py) becomes an order at
        [checkout](checkout.md#charging), and each order is charged once.
        """,
    "MEM/architecture/checkout.md": """
        ---
        tags: [payments, cart]
        ---
        # Checkout

        How a cart becomes a paid order.

        ## The cart

        `apply_coupon()` takes a coupon off the total, in [cents](../conventions/coding-style.md).
        An idle cart expires: `CART_TTL_MINUTES` is 30.

        ## Charging

        `src/shop/billing.py` charges the cart's total. The order's id is the
        [idempotency key](../glossary/terms.md), so a retry cannot charge twice.

        > Unverified: the gateway remembers a key for a day.
        """,
    "MEM/conventions/coding-style.md": """
        # Coding style

        Money is a whole number of cents, because floats lose them in sums.
        """,
    "MEM/glossary/terms.md": """
        # Terms

        - **Cart**: the books that a customer has chosen and not yet paid for.
        - **Gateway**: the service that charges cards.
        - **Idempotency key**: an id that makes a repeated charge count once.
        - **Order**: a cart that has been through checkout.
        """,
    f"MEM/{FILES}": decision(
        "Keep orders in JSON files",
        f"status: Superseded\nsuperseded_by: {SQLITE}\ntags: [database]",
        "The shop is a prototype.",
        "Write each order to a file of its own.",
        "There is nothing to set up.",
        "SQLite, which needs a schema that is not settled.",
        "Finding an order means reading every file.",
        "Look again before the shop opens.",
    ),
    f"MEM/{SQLITE}": decision(
        "Store orders in SQLite",
        f"status: Accepted\nsupersedes: {FILES}\ntags: [database]",
        "The shop runs on one machine and takes a few orders an hour.",
        "Keep orders in one SQLite file.",
        "There is no server to run.",
        "PostgreSQL, which is more than the shop needs.",
        "Only one order can be written at a time.",
        "Look again when the shop needs a second machine.",
    ),
}

LATER_PAGES = {
    f"MEM/{POSTGRES}": decision(
        "Move orders to PostgreSQL",
        f"status: Accepted\nsupersedes: {SQLITE}\ntags: [database]\nworkstream: scaling",
        "The shop now runs on two machines, which cannot share a file.",
        "Keep orders in PostgreSQL.",
        "Both machines can write at once.",
        "One writer behind a queue, which is one more thing to fail.",
        "Tests need a database.",
        "Watch the [connection pool](../troubleshooting/current/out-of-connections.md).",
    ),
    f"MEM/logs/{ago(75)}.md": f"""
        # {ago(75)}

        - [Moved orders to PostgreSQL](../{POSTGRES}).
        - Found why [totals were a cent short](../troubleshooting/done/cent-short.md).
        """,
    "MEM/troubleshooting/done/cent-short.md": """
        ---
        status: Resolved
        tags: [cart]
        ---
        # Totals are a cent short

        ## Symptom
        `AmountMismatch: expected 2997, got 2996`

        ## Context
        Carts with three or more books.

        ## Cause
        Prices were summed as floats.

        ## Solution
        Sum [whole cents](../../conventions/coding-style.md).

        ## Related files
        - `src/shop/cart.py`
        """,
    "MEM/tasks/index.md": """
        # Tasks

        ## Open

        - [Add gift cards](current/add-gift-cards.md)
        - [Retry failed charges](current/retry-failed-charges.md)
        """,
    "MEM/tasks/current/add-gift-cards.md": task(
        "Add gift cards",
        "status: Open\ntags: [payments, cart]",
        "At [checkout](../../architecture/checkout.md), a gift card pays for part of an order.",
    ),
    "MEM/tasks/current/retry-failed-charges.md": task(
        "Retry failed charges",
        "status: Open\ntags: [payments]",
        "A charge that times out is tried again, up to three times.",
    ),
    "MEM/troubleshooting/index.md": """
        # Troubleshooting

        ## Recurring

        - [Checkout runs out of connections](current/out-of-connections.md)

        ## Resolved

        - [Totals are a cent short](done/cent-short.md)
        """,
}

RECENT_TASKS = """- [Send receipts by email](current/send-receipts.md)

## In progress

- [Try PgBouncer on staging](current/try-pgbouncer.md)

## Blocked

- [Add a third machine](current/add-a-third-machine.md)
"""

RECENT_PAGES = {
    f"MEM/{POOL}": decision(
        "Pool connections in PgBouncer",
        "status: Proposed\ntags: [database]\nworkstream: scaling",
        "Deploys [run out of connections](../troubleshooting/current/out-of-connections.md).",
        "Put PgBouncer between the shop and the database.",
        "The number of connections no longer grows with the machines.",
        "Smaller pools, which slow checkout down at busy times.",
        "There is one more service to run.",
        "[Try it on staging](../tasks/current/try-pgbouncer.md).",
    ),
    "MEM/tasks/current/try-pgbouncer.md": task(
        "Try PgBouncer on staging",
        "status: In progress\npriority: 1\ntags: [database]\nworkstream: scaling",
        "A deploy under load stays within the database's connections.",
    ),
    "MEM/tasks/current/add-a-third-machine.md": task(
        "Add a third machine",
        "status: Blocked\ndepends_on: [try-pgbouncer]\nworkstream: scaling",
        "The shop stays up while one machine is down.",
    ),
    "MEM/tasks/current/send-receipts.md": task(
        "Send receipts by email",
        "status: Open\npriority: 3\ntags: [payments]",
        "`src/shop/payments.py` sends one after [checkout](../../architecture/checkout.md).",
    ),
    "MEM/troubleshooting/current/out-of-connections.md": """
        ---
        status: Recurring
        tags: [database]
        workstream: scaling
        ---
        # Checkout runs out of connections

        ## Symptom
        `FATAL: sorry, too many clients already`

        ## Context
        During a deploy, while old and new processes both run.

        ## Cause
        Each process opens its whole pool at the start.

        ## Solution
        Stop the old processes, then deploy one machine at a time.

        ## Related files
        - [payments.py](../../../src/shop/payments.py)
        """,
    "MEM/docs/refunds.md": """
        ---
        tags: [payments]
        ---
        # Refunds

        A refund goes back to the card that paid, within 30 days of the order. It undoes a
        [charge](../architecture/checkout.md#charging), by the [returns policy](returns.md).
        """,
    f"MEM/logs/{ago(2)}.md": f"""
        # {ago(2)}

        - Renamed the billing module to payments.
        - [Failed charges](../tasks/current/retry-failed-charges.md) are now retried.
        """,
}


def main(root: Path) -> None:
    def run(*command: str, **environment: str) -> None:
        # Inside a git hook, inherited GIT_ variables would point at another repository.
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "MEM_"))}
        environment = kept | {"GIT_CONFIG_GLOBAL": os.devnull} | environment
        subprocess.run(command, cwd=root, env=environment, check=True, stdout=subprocess.DEVNULL)

    def write(files: dict[str, str]) -> None:
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(dedent(text).lstrip(), "utf-8")

    def edit(name: str, old: str, new: str) -> None:
        write({name: (root / name).read_text("utf-8").replace(old, new)})

    def index(*lines: str) -> None:
        edit("MEM/MEM.index.md", "\n\n## Conventions", "\n".join(["", *lines, "\n## Conventions"]))

    def commit(days: int, message: str) -> None:
        when = f"{ago(days)}T12:00:00"
        author = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
        run("git", "add", "--all")
        run("git", *author, "commit", "-m", message, GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)

    clear(root)
    run("git", "init", "--quiet")
    (root / MARK).touch()
    write(SOURCE)
    commit(240, "Add the cart and billing")

    run(sys.executable, "-m", "mem", "init")
    shutil.rmtree(root / "MEM/logs")
    edit("MEM/MEM.project.md", "> TODO: give the command that builds", "Nothing builds")
    edit("MEM/MEM.project.md", ", if it needs one.", ": it runs from its source.")
    write(FIRST_PAGES)
    index("- [Checkout](architecture/checkout.md): how a cart becomes a paid order.")
    index("- [Terms](glossary/terms.md): the shop's own words.")
    index("", "## Decisions", "", f"- [Keep orders in JSON files]({FILES})")
    index(f"- [Store orders in SQLite]({SQLITE})")
    commit(120, "Start the project's memory")

    write(LATER_PAGES)
    index(f"- [Move orders to PostgreSQL]({POSTGRES})")
    edit(f"MEM/{SQLITE}", "Accepted", f"Superseded\nsuperseded_by: {POSTGRES}")
    commit(75, "Move orders to PostgreSQL")

    run("git", "mv", "src/shop/billing.py", "src/shop/payments.py")
    edit("src/shop/cart.py", "apply_coupon", "apply_discount")
    edit("src/shop/cart.py", "MINUTES = 30", "MINUTES = 45")
    write(RECENT_PAGES)
    index(f"- [Pool connections in PgBouncer]({POOL})")
    edit("MEM/tasks/index.md", "charges.md)\n", f"charges.md)\n{RECENT_TASKS}")
    edit("MEM/tasks/current/retry-failed-charges.md", "Open", "Completed")
    commit(2, "Rename billing to payments, and keep carts longer")
    print(f"made the example repository in {root}")


def clear(root: Path) -> None:
    """Leave `root` an empty folder. Only an earlier demo is ever deleted."""
    if (root / MARK).exists():
        for path in (root / ".git/objects").rglob("*"):
            path.chmod(stat.S_IRWXU)  # Windows does not delete read-only files
        shutil.rmtree(root)
    root.mkdir(parents=True, exist_ok=True)
    if any(root.iterdir()):
        sys.exit(f"{root} holds other files; name an empty folder")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "build/demo"))
