import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import ToolError, Toolkit, Unsure
from sponda.workspace import editing
from sponda.workspace.editing.structure.grid import grid_of, shown
from sponda.workspace.folder import Folder

FILES = {
    "pod.yaml": "env:\n  - name: MODE\n    value: lazy\nimage: hub.io/web:1.2-slim\nports:\n  - '81:80'\nreplicas: 1\n",
    "stack.yaml": "api:\n  image: farm/api:2.0\n  vars:\n    - A=1\n  python-version: ['3.10']\n",
    "net.yaml": "read_timeout: 3\ntimeouts:\n  connect: 4\n  write: 6\n",
    "old.yaml": "read_timeout: 3\n# timeout: 30\n",
    "lib.toml": '[deps]\nserde = { version = "1.0" }\n',
    "ui.json": '{"text.size": 9, "theme": "light"}\n',
    "pumps.ini": "[pump1]\nflow = 2\n\n[pump2]\nflow = 3\n",
    ".env": "HOSTS=a,b\nPASSWORD=old\nlog_level=info\n",
    ".gitignore": "*.log\n",
    "requirements.txt": "Django>=4.1,<5\nPillow\n",
    "club.md": "# Club\n\nMembers: Ann\nDesk: 555 01\n\n## Ideas\n- oak\n- pond\n\n## Bugs\n- [x] gate\n- [ ] roof\n",
    "torta.txt": "SPESA\n- 100 g di zucchero\n\nIl 12 maggio alle 15:30, per 80 euro.\n",
    "api.yaml": "db:\n  mem_limit: 1g\nretry_delay: 5\nsmtp_port: 25\nworkers: 4\n"
    "host: web\ntitle: My shop\napp:\n  name: a\n",
    "note.txt": "Dear Mr Fry,\nBudget: 500 euro\nNeeds Python 3.10\noat milk\n",
    "cron.txt": "0 2 * * * backup\n",
    "guests.txt": "Ann\nTom Fry\n",
    "plans.md": "| Plan | Users |\n| --- | --- |\n| Free | 3 |\n",
    "bills.csv": 'what,amount,paid\n"Rent, May",800,no\nTea,3.50,yes\n',
    "look.css": "p {\n  color: red;\n}\nh1 {\n  color: red;\n}\n",
    "job.py": 'import os, sys\n\nVAT = 0.2\n\n\ndef run_all(tries=3):\n    print("hi")\n    return sys.argv\n',
}


def done(root, *requests, tool="replace_text"):
    for name, text in FILES.items():
        (root / name).write_text(text)
    editing.add(kit := Toolkit(), Folder(root))
    calls = []
    for request in requests:
        calls = [call] = kit.fillers[tool](request, calls)
        asyncio.run(kit.tools[call.name].run(call.arguments))
    return {name: text for name in FILES if (text := (root / name).read_text()) != FILES[name]}


@pytest.mark.parametrize(
    ("said", "name", "old", "new"),
    [
        ("change MODE to eager in pod.yaml", "pod.yaml", "lazy", "eager"),
        ("set the image tag to 1.3 in pod.yaml", "pod.yaml", "1.2", "1.3"),
        ("use port 82 instead of 81 in pod.yaml", "pod.yaml", "81", "82"),
        ("scale to 4 in pod.yaml", "pod.yaml", "replicas: 1", "replicas: 4"),
        ("add B=2 to the api vars in stack.yaml", "stack.yaml", "A=1\n", "A=1\n    - B=2\n"),
        ("add python 3.11 in stack.yaml", "stack.yaml", "'3.10'", "'3.10', '3.11'"),
        ("update serde to 1.0.2 in lib.toml", "lib.toml", "1.0", "1.0.2"),
        ("switch to the dark theme in ui.json", "ui.json", "light", "dark"),
        ("set text.wrap to 5 in ui.json", "ui.json", "}", ', "text.wrap": 5}'),
        ("set flow to 3 for both pumps in pumps.ini", "pumps.ini", "= 2", "= 3"),
        ("add a [tank] section to pumps.ini with size = 4", "pumps.ini", "3\n", "3\n\n[tank]\nsize = 4\n"),
        ("add c to HOSTS in .env", ".env", "a,b", "a,b,c"),
        ("remove a from HOSTS in .env", ".env", "a,b", "b"),
        ("set the password to pa55! in .env", ".env", "old", "pa55!"),
        ("clear the password in .env", ".env", "old", ""),
        ("log level -> debug in .env", ".env", "info", "debug"),
        ("add .env to the gitignore", ".gitignore", "\n", "\n.env\n"),
        ("add six 1.16 to the requirements", "requirements.txt", "Pillow\n", "Pillow\nsix==1.16\n"),
        ("we dropped Pillow, take it out of requirements.txt", "requirements.txt", "Pillow\n", ""),
        ("add Bo to the members in club.md", "club.md", "Ann", "Ann, Bo"),
        ("the desk number is now 555 02, update club.md", "club.md", "555 01", "555 02"),
        ("add swing as an idea in club.md", "club.md", "pond\n", "pond\n- swing\n"),
        ("add a third item to Ideas in club.md: swing", "club.md", "pond\n", "pond\n- swing\n"),
        ("drop the pond idea from club.md", "club.md", "- pond\n", ""),
        ("remove the completed items from club.md", "club.md", "- [x] gate\n", ""),
        ("rename the Ideas heading to Plans in club.md", "club.md", "Ideas", "Plans"),
        ("add a Fees section before Bugs in club.md", "club.md", "## Bugs", "## Fees\n\n## Bugs"),
        ("aggiungi uova sotto SPESA in torta.txt", "torta.txt", "zucchero\n", "zucchero\n- uova\n"),
        ("in torta.txt metti 150 g di zucchero invece di 100", "torta.txt", "100", "150"),
        ("in torta.txt cambia la data al 14 maggio", "torta.txt", "12", "14"),
        ("run the backup at 4 instead of 2 in cron.txt", "cron.txt", "2", "4"),
        ("Tom Fry left, remove him from guests.txt", "guests.txt", "Tom Fry\n", ""),
        ("move Tom Fry to the top of guests.txt", "guests.txt", "Ann\nTom Fry", "Tom Fry\nAnn"),
        ('add "Bo, 10 March" to guests.txt|sorry, 11 March', "guests.txt", "Fry\n", "Fry\nBo, 11 March\n"),
        ("in plans.md the Free plan now has 5 users", "plans.md", "3", "5"),
        ("add a row to the table in plans.md: Pro, 9", "plans.md", "3 |\n", "3 |\n| Pro | 9 |\n"),
        ("the tea was 4.20, fix it in bills.csv", "bills.csv", "3.50", "4.20"),
        ("mark the rent as paid in bills.csv", "bills.csv", "no", "yes"),
        ("raise the rent amount by 50 in bills.csv", "bills.csv", "800", "850"),
        ("add a row to bills.csv: Bus, 2, no", "bills.csv", "yes\n", "yes\nBus,2,no\n"),
        ("rename the column what to item in bills.csv", "bills.csv", "what", "item"),
        ("make the h1 color blue in look.css", "look.css", "h1 {\n  color: red", "h1 {\n  color: blue"),
        ("VAT is now 25%, update job.py", "job.py", "0.2", "0.25"),
        ("make the default tries 5 in run_all", "job.py", "=3", "=5"),
        ("remove the unused imports from job.py", "job.py", "os, ", ""),
        ("run_all is a bad name, call it launch in all files", "job.py", "run_all", "launch"),
        ("change the budget to 600 in note.txt", "note.txt", "500", "600"),
        ("change the title from My shop to Our shop in api.yaml", "api.yaml", "My", "Our"),
        ("remove the print from job.py", "job.py", '    print("hi")\n', ""),
    ],
)
def test_a_request_changes_only_what_it_describes(tmp_path, said, name, old, new):
    assert done(tmp_path, *said.split("|")) == {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    "said",
    [
        "upgrade django to 5.0 in requirements.txt",
        "scale the api to 3 in stack.yaml",
        "clear the api in stack.yaml",
        "add a deadline to the roof task in club.md",
        "add 10 seconds to the interval in club.md",
        "move pond to the top of club.md",
        "put Bo on the desk in club.md",
        "the pond is for the oak, remove it from club.md",
        "make the color blue in look.css",
        "remove the amount for Tea in bills.csv",
    ],
)
def test_a_request_that_reads_two_ways_changes_nothing(tmp_path, said):
    with pytest.raises(ToolError):
        done(tmp_path, said)


@pytest.mark.parametrize(
    "said",
    [
        "set the retries to 3 in api.yaml",
        "set PORT to 3000 in api.yaml",
        "set the timeout to 5 in old.yaml",
        "is workers 8 in api.yaml?",
        "8 workers is wrong in api.yaml",
        "give it 2 more workers in api.yaml",
        "increase workers to 2 in api.yaml",
        "change workers from 8 in api.yaml",
        "make the host configurable in api.yaml",
        "set the host to the nearest in api.yaml",
        "set the title to Big Shop and restart the server in api.yaml",
        "set the host to edge in api.yaml|actually, skip",
        "remove the db limit in api.yaml",
        "kill the db",
        "aggiungi 6 allo zucchero in torta.txt",
        "rename the app to blog in api.yaml",
        "note.txt says Python 3.10, should be 3.12",
        "remove oat from note.txt",
        "put Ann at the end of guests.txt",
        "increase the rent amount 50 in bills.csv",
        "remove Ann from club.md",
        'remove "zucchero" from torta.txt',
        "remove the checkbox from roof in club.md",
        "remove Mr from note.txt",
        "change Fry to my name in note.txt",
        "change Dear to formal in note.txt",
        "write the date in note.txt",
        "put Ann first in guests.txt",
        "swap oak with pond in club.md",
        "change run_all to private in job.py",
        "comment run_all in job.py",
    ],
)
def test_a_guess_is_shown_and_made_only_after_a_yes(tmp_path, said):
    *before, last = said.split("|")
    with pytest.raises(Unsure, match="not sure that you mean") as asked:
        done(tmp_path, *before, last)
    [yes] = asked.value.choices
    assert done(tmp_path, *before, f"{last} {yes}")


@pytest.mark.parametrize("said", ["delete some txt files", "cancella alcuni txt", "delete the csv entries"])
def test_a_part_of_the_files_is_not_all_of_them(tmp_path, said):
    with pytest.raises(Unsure):
        done(tmp_path, said, tool="delete_file")


def test_an_order_about_a_line_that_reaches_the_deleting_tool_keeps_the_file(tmp_path):
    changed = done(tmp_path, "Ann non viene più, cancellala da guests.txt", tool="delete_file")
    assert changed == {"guests.txt": "Tom Fry\n"}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('ab,;"', max_size=4), min_size=2, max_size=2))
def test_a_cell_is_read_as_it_was_written(cells):
    header = grid_of("t.csv", ["x,y"])
    line = header.line([header.cell(each, "") for each in cells]).rstrip("\n")
    assert list(map(shown, grid_of("t.csv", ["x,y", line]).rows[2])) == cells


@pytest.mark.parametrize("above", [[], ["sep=;"]])
def test_a_comma_in_a_header_does_not_part_the_cells_of_an_italian_table(above):
    grid = grid_of("t.csv", [*above, "voce;peso, kg", "Sale;1,5"])
    assert (grid.names, grid.body) == (["voce", "peso, kg"], {2 + len(above): ["Sale", "1,5"]})


def test_a_part_of_a_keys_name_is_asked_about_where_a_section_has_it_too(tmp_path):
    said = "set the timeout to 5 in net.yaml"
    with pytest.raises(Unsure) as asked:
        done(tmp_path, said)
    assert asked.value.choices == ("read_timeout", "timeouts.connect", "timeouts.write")
    for choice, old in zip(asked.value.choices, "346", strict=True):
        assert done(tmp_path, f"{said} {choice}") == {"net.yaml": FILES["net.yaml"].replace(old, "5")}
