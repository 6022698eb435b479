import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import ToolError, Toolkit
from sponda.workspace import reading
from sponda.workspace.folder import Folder
from sponda.workspace.reading import sheets
from sponda.workspace.reading.sheets.grids import delimited

HEADER = ["day", "region", "customer", "status", "amount"]
ROWS = [
    ["2024-03-14", "North", "Caffè Rò", "paid", 1250.5],
    ["2024-03-20", "South", "Birch", "paid", 20],
    ["2024-04-02", "North", "Birch", "pending", 300.25],
    ["2024-04-15", "South", "Cedar", "paid", 7],
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *ROWS])
ITALIAN = CLEAN.replace(",", ";").replace(".", ",")
LOG = """2024-05-02 08:10:00,5 INFO [mail] sent to 10.0.0.12, 0 errors
2024-05-02 08:40:00,5 ERROR [mail] Connection timeout for 10.0.0.1
Traceback (most recent call last):
2024-05-02 09:15:00,5 WARN [db] slow query took=900ms
2024-05-02 09:20:00,5 ERROR [db] disk full
2024-05-02 09:30:00,5 ERROR [db] Connection timeout took=100ms
"""
ACCESS = "".join(
    f'10.0.0.{ip} - - [02/May/2024:08:00:0{at} +0200] "GET {path} HTTP/1.1" {status} 10 "-" "curl"\n'
    for at, (ip, path, status) in enumerate([(1, "/", 200), (2, "/a", 404), (2, "/a", 500), (2, "/", 503)])
)


@pytest.fixture
def talk(tmp_path, agent):
    """The last answer to some questions, each routed to `tool`. The model writes no query."""
    (tmp_path / "sales.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / ".gitignore").write_text("*.log\n")
    (tmp_path / "var").mkdir()
    (tmp_path / "var/app.log").write_text(LOG)
    (tmp_path / "var/access.log").write_text(ACCESS)

    def ask(*questions, tool="read_file"):
        reading.add(every := Toolkit(), Folder(tmp_path))
        kit = Toolkit([every.tools["read_file"]])
        kit.configure("read_file", examples=["how many rows", "total of the table", "and the others"])
        kit.routing.examples = {"chat": ["hello there", "tell me a joke", "good morning"]}
        kit.group("read", ["read_file"])
        kit.filler("read_file")(every.fillers[tool])
        chat = agent(kit, "no query", "no query").conversation()
        return [chat.ask(each, group=None if each.isdigit() else "read") for each in questions][-1]

    return ask


@pytest.mark.parametrize(
    ("questions", "said"),
    [
        (
            ["sum the amount column in sales.csv where region is North"],
            "In sales.csv, region North: amount total 1550.75.",
        ),
        (["total amount in sales.csv for North", "and for South?"], "region South: amount total 27."),
        (["count the paid rows in sales.csv", "what about pending?"], "status pending: 1 row."),
        (["total amount in sales.csv for North", "median amount in sales.csv"], "sales.csv: amount median 160.12"),
        (["how many different customers are in the sales spreadsheet?"], "customer 3."),
        (["how many orders in sales.csv are not paid?"], "status not paid: 1 row."),
        (["importo totale di marzo in sales.csv"], "31/03/2024: amount totale 1270,5."),
        (["what percentage of sales.csv is paid?"], "75 %"),
        (["How many regions are used in sales.csv?"], "region 2."),
        (["which customer has the highest amount?"], "Caffè Rò"),
        (["total amount in sales.csv for region West"], "No region is “West”"),
        (["count lines containing ERROR in app.log"], "level ERROR: 3 lines."),
        (["how many errors in app.log after 9:00?"], "2 lines."),
        (["errors per hour in app.log"], "08:00 · 1 line\n- 2 May 2024 09:00 · 2 lines"),
        (["how many errors in app.log for mail?", "and for db?"], "source db: 2 lines."),
        (["how many connection timeouts in the app log?"], "“connection timeout”: 2 lines."),
        (["how many lines of app.log mention 10.0.0.1?"], ": 1 line."),
        (["how many fatal lines are in app.log?"], ": 0 lines."),
        (["average took in app.log"], "mean 500"),
        (["what went wrong in app.log?"], "ERROR 3, INFO 1, WARNING 1"),
        (["how many 5xx errors in access.log?", "and 404s?"], "status 404: 1 line."),
        (["top 1 ips in access.log"], "10.0.0.2"),
        (["show the errors between 9 and 10 in app.log"], "09:00–10:00: 2 lines"),
        (["which component has the most errors in app.log?"], "source db"),
        (["how many errors in app.log?", "which hour had the most?"], "09:00; number of lines 2"),
        (["how many requests failed in access.log?"], "status ≥ 400: 3 lines."),
        (["how many server errors in access.log?"], "599: 2 lines."),
        (["total bytes served in access.log"], "total 40."),
        (["most active visitor in access.log"], "10.0.0.2"),
        (["what regions appear in sales.csv"], "sales.csv:\n- North\n- South"),
        (["amount per region in sales.csv"], "South · total amount 27"),
        (["summarise sales.csv"], "(rows: 4)"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_question_is_computed_over_every_row(talk, questions, said):
    answer = talk(*questions)
    assert said in answer.text
    assert answer.trace.path == "direct"


TABLES = {
    "stock.csv": "item;qty;unit price\nTowel;10;4,50\nSoap;0;0,80\nKettle;2;25,00\n",
    "bank.csv": 'date,description,amount\n2024-03-01,Pay,"2,000.00"\n2024-03-03,Shop,-45.20\n2024-04-02,Rent,-900.00\n',
    "events.jsonl": "".join(
        json.dumps({"event": "login", "ok": ok, "user": f"u{ok:d}", "ms": 1 + 9 * ok}) + "\n"
        for ok in (True, False, False)
    ),
    "stays.csv": "guest,country,room,nights\nAnn,Germany,suite,2\nAnn,Germany,single,4\nBo,Spain,suite,6\n",
    "marks.csv": "name,math\nAda,8\nBen,5\n",
}


@pytest.mark.parametrize(
    ("questions", "said"),
    [
        (["which items are out of stock in stock.csv"], "qty ≤ 0: item Soap."),
        (["how many towels do we have in stock.csv"], "qty total 10."),
        (["total value in stock.csv"], "amount total 95."),
        (["best selling item in stock.csv"], "item Towel"),
        (["how much did I spend in March in bank.csv"], "amount total 45.2."),
        (["what was my biggest expense in bank.csv"], "Rent"),
        (["total income in bank.csv"], "amount total 2000."),
        (["how much did I spend in bank.csv", "and in April?"], "amount total 900."),
        (["how much did I spend in bank.csv", "what is the total amount of all rows?"], "amount total 1054.8."),
        (["total amount in bank.csv"], "amount total 1054.8."),
        (["in che mese ho speso di più in bank.csv?"], "aprile"),
        (["how many logged in according to events.jsonl"], "event login: 3 rows."),
        (["which user failed the most in events.jsonl"], "user u0; number of rows 2"),
        (["which item has the most stock in stock.csv"], "Towel"),
        (["how many times was Ann in a suite in stays.csv"], ": 1 row."),
        (["how many events are in events.jsonl"], ": 3 rows."),
        (["how many failed events in events.jsonl"], ": 2 rows."),
        (["how many stays from German guests in stays.csv"], "Germany: 2 rows."),
        (["average nights per room type in stays.csv"], "suite · mean nights 4"),
        (["who has the best math score in marks.csv"], "Ada"),
        (["list the names in marks.csv"], "- Ada\n- Ben"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_everyday_words_are_read_by_the_columns(talk, tmp_path, questions, said):
    for name, text in TABLES.items():
        (tmp_path / name).write_text(text)
    assert said in talk(*questions).text


def test_refunds_do_not_make_sales_a_bank_statement(talk, tmp_path):
    (tmp_path / "b.csv").write_text("customer,amount\nAnn,30\nAnn,-10\nBo,5\n")
    assert "total 20." in talk("how much did Ann spend in b.csv").text


def test_a_listing_tool_passes_on_a_question_about_the_last_rows(talk):
    assert "Cedar" in talk("how many paid rows in sales.csv?", "which ones?", tool="list_files").text


@pytest.mark.parametrize("tool", ["list_files", "find_files", "search_files", "show_file", "file_facts"])
def test_any_reading_tool_passes_a_figure_on_to_the_query(talk, tool):
    assert talk("how many paid rows are in sales.csv?", tool=tool).text.endswith("3 rows.")


@pytest.mark.parametrize(
    "question",
    ["total amount of the urgent orders in sales.csv", "total weight in sales.csv", "how many users are in app.log?"],
)
def test_a_question_that_is_not_understood_whole_gets_no_figure(talk, question):
    answer = talk(question)
    assert answer.trace.path in ("ask", "decline")
    assert not any(map(str.isdigit, answer.text))


def test_an_hour_with_no_day_is_not_guessed_in_a_log_of_several(talk, tmp_path):
    (tmp_path / "var/app.log").write_text(LOG + LOG.replace("05-02", "05-03"))
    assert talk("how many errors in app.log after 9:00?").trace.path in ("ask", "decline")


def test_a_reading_that_was_offered_can_be_chosen(talk):
    assert talk("total amount of the urgent orders in sales.csv", "1").text.endswith("1577.75.")


def test_orders_are_not_the_rows_of_a_file_of_customers(talk, tmp_path):
    (tmp_path / "customers.csv").write_text("name,total\nBirch,5\nCedar,6\n")
    assert talk("how many orders are in customers.csv?").trace.path in ("ask", "decline")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "b.csv",
            ("Sales 2024;;;;\n\n" + ITALIAN.replace("\n2024-04", "\n;;;;\n2024-04"))
            .replace("\n", "\r\n")
            .encode("utf-8-sig"),
        ),
        ("b.csv", ("sep=;\n" + ITALIAN.replace("1250,5", "1.250,50 €") + "Totale;;;;1.577,75 €\n").encode("cp1252")),
        ("b.csv", (CLEAN + ",,,,1577.75\nExported by the shop\n").encode()),
        ("b.csv", CLEAN.replace("amount\n", "amount\n,,,,EUR\n").replace("1250.5", '"1,250.50"').encode()),
        ("b.tsv", CLEAN.replace(",", "\t").encode("utf-16")),
        ("b.json", json.dumps({"page": 1, "rows": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}).encode()),
        ("b.jsonl", "\n\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS).encode()),
    ],
    ids=range(7),
)
def test_a_file_as_people_save_it_gives_what_a_clean_one_does(talk, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert "amount total 1577.75." in talk(f"total amount in {name}").text
    assert "customer Caffè Rò: 1 row." in talk(f"how many rows in {name} are for Caffè Rò?").text


def test_a_workbook_is_read_below_its_title_and_above_its_total(talk, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Sales"],
        [],
        HEADER,
        *([date.fromisoformat(day), *rest] for day, *rest in ROWS),
        ["Total", None, None, None, 9],
    ]:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    assert "amount total 307.25.\nLeft out" in talk("total amount in April in b.xlsx").text


def test_a_database_is_read_across_its_links_and_left_as_it_was(talk, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as base:
        base.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE customers (id INTEGER PRIMARY KEY, name, city);
            CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer REFERENCES customers, total);
            INSERT INTO customers VALUES (1, 'Aldo', 'Pisa'), (2, 'Bea', 'Bari');
            INSERT INTO orders VALUES (1, 1, 5), (2, 2, 6), (3, 2, 7);"""
        )
    before = sorted(tmp_path.iterdir())
    assert talk("how many orders in shop.db are from customers in Bari?").text.endswith("2 orders.")
    assert sorted(tmp_path.iterdir()) == before


def test_a_changed_file_is_read_again(talk, tmp_path):
    assert talk("how many rows in sales.csv").text.endswith("4 rows.")
    (tmp_path / "sales.csv").write_text(CLEAN + "2024-05-01,East,Elm,paid,1\n", encoding="utf-8")
    assert talk("how many rows in sales.csv").text.endswith("5 rows.")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("b.csv", "tea,2\njam,3\n", "Put a header"),
        ("b.csv", "item,price\ntea,2\njam,3\noat,4,5\n", "line 4"),
        ("b.csv", 'item,price\ntea,2\n"jam,3\n', "not valid CSV"),
        ("b.csv", "item;price\ntea;1,250\njam;3\n", "two ways"),
        ("b.csv", "item,price\ntea,2\njam,3\noat,4\nrye,about 5\n", "“about 5”"),
        ("b.jsonl", '{"a": 1}\n{"a":\n', "line 2"),
        ("b.json", "[" * 100_000, "nested"),
        ("b.xlsx", "no workbook", "damaged"),
        ("b.csv", "price\n" + "1\n" * 600_000, "larger than 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_would_mislead_is_refused(talk, tmp_path, monkeypatch, name, text, cause):
    monkeypatch.setattr(sheets, "MAX_MEGABYTES", 1)
    (tmp_path / name).write_text(text)
    assert cause in talk(f"total price in {name}").text


@pytest.mark.parametrize(
    ("request_", "about"),
    [
        ("How many types are used in parts.csv?", True),
        ("how many parts are bolts?", True),
        ("how many types of cloud are there?", False),
        ("what is a bolt?", False),
        ("list the parts of type washer", True),
    ],
)
def test_a_request_is_about_a_table_if_its_words_are_the_tables(tmp_path, request_, about):
    (tmp_path / "parts.csv").write_text("part,type\nM4,bolt\nM6,bolt\nW2,washer\n")
    assert reading.about_a_table(Folder(tmp_path), request_) is about


def test_a_count_of_the_types_in_a_file_counts_each_once(talk, tmp_path):
    (tmp_path / "parts.csv").write_text("part,type\nM4,bolt\nM6,bolt\nW2,washer\n")
    assert talk("How many types are used in parts.csv?").text == "In parts.csv: different values of type 2."


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.text('ab,;"|', min_size=1, max_size=5)] * 2), min_size=1), st.sampled_from(",;\t|"))
def test_a_table_reads_back_whatever_its_separator(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows([("item", "price"), *rows])
    assert list(zip(*delimited("a.csv", text.getvalue()).columns.values(), strict=True)) == rows


def test_a_misplaced_quote_is_named_and_does_not_turn_a_table_into_one_column():
    with pytest.raises(ToolError, match="line 2"):
        delimited("a.csv", 'item,price\n"Oak" table,5\nstool,"2"x\n')


def test_tabs_part_cells_that_start_with_a_quotation():
    assert delimited("a.tsv", 'item\tprice\n"Oak" table\t5\n').columns == {"item": ['"Oak" table'], "price": [5]}


def test_a_lone_column_keeps_its_decimal_commas():
    assert delimited("a.csv", "peso\n1,5\n20,75\n").columns == {"peso": ["1,5", "20,75"]}


def test_the_lowest_after_a_breakdown_is_a_group_and_the_latest_is_no_amount(talk):
    first = "total amount by region in sales.csv"
    assert "region South; total amount 27" in talk(first, "which was the lowest?").text
    assert talk(first, "which was the latest?").trace.path == "ask"


def test_quantity_times_price_is_computed_as_revenue_and_other_arithmetic_is_declined(talk, tmp_path):
    (tmp_path / "lines.csv").write_text("item,quantity,price\nbolt,3,2\nnut,5,3\npin,2,4\n")
    assert "29" in talk("What is the total revenue in lines.csv?").text
    assert "15" in talk("What is the revenue per item in lines.csv?").text
    for sum_ in ("price / quantity", "price plus quantity", "price times quantity"):
        assert "Arithmetic between columns" in talk(f"What is the total of {sum_} in lines.csv?").text
