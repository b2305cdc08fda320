import json

from tests.support import run

BREAD = [
    "My sourdough loaf comes out dense and flat. The starter is three weeks old. How do I get the bread to rise?",
    "Feed the starter twice a day with rye flour, and bake only when it doubles within six hours.",
    "Your dough is probably underproofed. Let the bulk fermentation run longer in a warm kitchen.",
    "A Dutch oven traps steam, which gave my sourdough a far better oven spring and crust.",
]
FOOTBALL = [
    "Did anyone watch the football final last night? That penalty in extra time was a scandal.",
    "The referee should be suspended. The striker was clearly offside before the goalkeeper touched him.",
    "They need a new manager and two defenders in the transfer window or they will be relegated.",
    "Season tickets at the stadium cost a fortune now, and the team has not won the league for years.",
    "Their midfield cannot pass, and the captain has been injured since the cup match in March.",
    "I still think they will qualify for the Champions League if the winger keeps scoring goals.",
]


def test_it_shows_what_would_have_been_flagged_and_keeps_nothing(tmp_path, forum):
    forum.start(2, *BREAD, title="Dense sourdough")
    forum.start(3, *BREAD, *FOOTBALL, title="Flat sourdough")
    done = run("dry-run", f"{forum.url}/c/baking/5", f"{forum.url}/t/404", "--set", f"data={tmp_path}", check=False)

    calm, astray, total = done.stdout.strip().split("\n\n")
    assert calm == "Dense sourdough (posts: 4, alerts: 0)"
    assert "  drift: " in astray
    assert "Did anyone watch the football" in astray and astray.endswith(f"{forum.url}/t/3/5")
    assert total.startswith("Flagged threads: 1 of 2.")
    assert done.returncode == 1 and "/t/404: the topic has been deleted" in done.stderr
    assert not list(tmp_path.iterdir())


def test_it_prints_results_for_as_many_threads_as_asked(forum):
    for topic in (2, 3, 4):
        forum.start(topic, "Opening.")
    done = run("dry-run", f"{forum.url}/latest", "--threads", 2, "--json", "--set", "model=none")
    assert [json.loads(line)["source"] for line in done.stdout.splitlines()] == [forum.meeting(3), forum.meeting(4)]
