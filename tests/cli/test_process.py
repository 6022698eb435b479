"""What a command spares itself, and what it must not."""

import subprocess
import sys

OWN_CODE = '''
log = open("log.txt", "w")


def get_stock():
    """Show the stock."""
    log.write("called")
    return {"bolts": 4}


TOOLS = [get_stock]
'''


def test_a_plain_answer_loads_no_library_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", "-m", "sponda", "ask", "How many times did pump 3 start yesterday?"]
    subprocess.run([*command, "--toolkit", "demo"], capture_output=True, check=True)
    ran = subprocess.run([*command, "--toolkit", "demo"], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "start" in ran.stdout
    assert not imported & {"rich", "pygments", "click", "sqlglot", "huggingface_hub", "gguf", "starlette"}


def test_a_file_that_a_user_s_code_left_open_is_written_out(tmp_path):
    (tmp_path / "stock.py").write_text(OWN_CODE)
    command = [sys.executable, "-m", "sponda", "ask", "Show the stock", "--toolkit", "stock.py:TOOLS", "--offline"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "log.txt").read_text() == "called"


def test_the_collector_is_back_to_normal_after_its_first_run():
    code = (
        "import gc; from sponda.cli.process import tune; usual = gc.get_threshold(); tune(); "
        "assert gc.get_threshold() != usual; kept = [[] for _ in range(600_000)]; assert gc.get_threshold() == usual"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
