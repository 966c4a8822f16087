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


def ago(days: int) -> date:
    return date.today() - timedelta(days)


SQLITE = f"decisions/{ago(240)}-store-orders-in-sqlite.md"
POSTGRES = f"decisions/{ago(75)}-move-orders-to-postgresql.md"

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
        def total_cents(lines):
            return sum(price * quantity for price, quantity in lines)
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
        # Checkout

        How a cart becomes a paid order.

        ## Charging

        [The billing module](../../src/shop/billing.py) charges the cart's total. The order's id is
        the idempotency key, so a retry cannot charge twice.
        """,
    "MEM/conventions/coding-style.md": """
        # Coding style

        Money is a whole number of cents, because floats lose them in sums.
        """,
    f"MEM/{SQLITE}": """
        ---
        status: Accepted
        ---
        # Store orders in SQLite

        ## Context
        The shop runs on one machine and takes a few orders an hour.

        ## Decision
        Keep orders in one SQLite file.

        ## Rationale
        There is no server to run.

        ## Alternatives Considered
        PostgreSQL, which is more than the shop needs.

        ## Consequences
        Only one order can be written at a time.

        ## Follow-up
        Look again when the shop needs a second machine.
        """,
}

LATER_PAGES = {
    f"MEM/{POSTGRES}": """
        ---
        status: Accepted
        ---
        # Move orders to PostgreSQL

        ## Context
        The shop now runs on two machines, which cannot share a file.

        ## Decision
        Keep orders in PostgreSQL.

        ## Rationale
        Both machines can write at once.

        ## Alternatives Considered
        One writer behind a queue, which is one more thing to fail.

        ## Consequences
        Tests need a database.

        ## Follow-up
        Watch the size of the connection pool.
        """,
    "MEM/tasks/index.md": """
        # Tasks

        ## Open

        - [Add gift cards](current/add-gift-cards.md)
        - [Retry failed charges](current/retry-failed-charges.md)
        """,
    "MEM/tasks/current/add-gift-cards.md": """
        ---
        status: Open
        ---
        # Add gift cards

        ## Goal
        A customer can pay for part of an order with a gift card.
        """,
    "MEM/tasks/current/retry-failed-charges.md": """
        ---
        status: Open
        ---
        # Retry failed charges

        ## Goal
        A charge that times out is tried again, up to three times.
        """,
    "MEM/troubleshooting/index.md": """
        # Troubleshooting

        ## Recurring

        - [Checkout runs out of connections](current/out-of-connections.md)
        """,
}

RECENT_PAGES = {
    "MEM/troubleshooting/current/out-of-connections.md": """
        ---
        status: Recurring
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
        # Refunds

        A refund goes back to the card that paid, within 30 days of the order.
        """,
    f"MEM/logs/{ago(2)}.md": f"""
        # {ago(2)}

        - Renamed the billing module to payments.
        - Failed charges are now retried.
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
    index("", "## Decisions", "", f"- [Store orders in SQLite]({SQLITE})")
    commit(120, "Start the project's memory")

    write(LATER_PAGES)
    index(f"- [Move orders to PostgreSQL]({POSTGRES})")
    edit(f"MEM/{SQLITE}", "Accepted", "Superseded")
    commit(75, "Move orders to PostgreSQL")

    run("git", "mv", "src/shop/billing.py", "src/shop/payments.py")
    write(RECENT_PAGES)
    edit("MEM/tasks/current/retry-failed-charges.md", "Open", "Completed")
    commit(2, "Rename billing to payments")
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
