"""Input far past each limit, and the worst that fits within one, in a process with a cap on memory."""

import json

import httpx

TWO_GB = 2_000_000_000  # more than the cap, so reading it whole would fail


def hollow(path, start=""):
    """A huge file that takes no space."""
    with path.open("w") as file:
        file.write(start)
        file.truncate(TWO_GB)


def test_huge_files_and_messages_are_refused_and_the_chat_goes_on(sponda, folder):
    hollow(folder / "big.txt", "north\n" * 10_000)
    (folder / "sales.csv").write_text("item,price\n" + "1,2\n" * 12_000_000)
    (folder / "deep.json").write_text("[" * 1_000_000)
    (folder / "small.txt").write_text("still here\n")
    causes = {
        "Show big.txt": "MB",
        'Replace "north" with "south" in big.txt': "MB",
        "What is the average price in sales.csv?": "lines",
        "Summarise deep.json": "30",
        "yesterday " * 2_000_000: "MB",
        "Show small.txt": "still here",
    }
    for cause, record in zip(causes.values(), sponda.chat(causes, "--yes", capped=True), strict=True):
        assert cause in record["answer"].replace(",", "")


def test_a_line_with_no_end_is_refused_without_being_kept(sponda, folder):
    hollow(folder / "input")
    with (folder / "input").open("a") as file:
        file.write("\nExplain how grep works\n")
    with (folder / "input").open() as file:
        ran = sponda.finish(sponda.start("chat", "--json", source=file, capped=True), None)
    assert [json.loads(line)["path"] for line in ran.out.splitlines()] == ["error", "chat"]


def test_each_kind_of_huge_file_is_named_in_one_line(sponda, folder):
    for *command, name in [
        ("tools", "--toolkit", "kit.toml"),
        ("tools", "--openapi", "api.json"),
        ("tools", "--tools", "tools.json"),
        ("eval", "cases.jsonl"),
    ]:
        hollow(folder / name)
        ran = sponda(*command, name, capped=True)
        (line,) = ran.err.splitlines()
        assert (ran.status, name in line, " MB" in line) == (1, True, True), line


def test_a_response_of_countless_tiny_rows_is_refused(sponda, shop):
    api = shop(lambda request: request.reply(b"[" + b"{}," * 10_000_000 + b"{}]"))
    ran = sponda("ask", "How many orders are there?", *api.flags, capped=True)
    assert ran.status == 1
    assert "Ask for less" in ran.out


def test_the_server_refuses_huge_requests_and_goes_on(sponda):
    child, url = sponda.serve(capped=True)
    hello = json.dumps({"messages": [{"role": "user", "content": "Hello"}]})
    bodies = [(b" " * 1_000_000 for _ in range(100)), "[" * 10_000_000, "[" + "{}," * 6_000_000 + "{}]", hello]
    with httpx.Client(
        base_url=url, timeout=60, trust_env=False, headers={"Content-Type": "application/json"}
    ) as client:
        assert [client.post("/v1/chat/completions", content=body).status_code for body in bodies] == [
            413,
            400,
            400,
            200,
        ]
    child.terminate()
    assert sponda.finish(child).status == 0
