"""What `tocsin send --dry-run` prints."""

from typing import Any

from tocsin.cli.output import counted, local_time, say, show_table


def show_dry_run(run: dict[str, Any]) -> None:
    people = counted(run["recipients"], "person", "people")
    among = people if run["complete"] else f"the first {people}"
    say(f"Nothing was sent. It would reach {run['reached']:,} of {among}.")
    if run["decisions"]:
        rows = (
            (local_time(d["at"]), d["channel"], d["event"], f"{d['count']:,}", d["explanation"])
            for d in run["decisions"]
        )
        show_table(("When", "Channel", "What", "People", "Why"), rows)
    for cost in run["costs"]:
        messages, units = counted(cost["messages"], "message"), counted(cost["units"], cost["unit"])
        left = cost["left_today"]
        cap = "" if left is None else f" Today's cap has {left:,} left."
        is_over = left is not None and cost["units"] > left
        say(f"{cost['channel']}: {messages} in {units}, if nobody reacts first.{cap}", bold=is_over)
