import pytest

from sponda import SpondaError, Toolkit, tool
from sponda.tools.listed import listed_tools
from sponda.tools.settings import ToolSettings
from sponda.tools.tool import Tool


def described(name, description=""):
    def function(): ...

    function.__name__, function.__doc__ = name, description
    return function


def writes(name, description="", **settings):
    return tool(described(name, description), **settings).settings.writes


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("get_order", ""),
        ("convertCurrency", ""),
        ("github_list_issues", ""),
        ("check_stock", ""),
        ("list_deleted_orders", "Orders that were deleted."),
        ("get_last_reset", "When the counters were last reset."),
        ("last_reset", "The time of the last reset."),
        ("returns_policy", "The shop's policy on returns."),
        ("returns_policy", "Return the rules for sending goods back."),
        ("weather", "Weather in a city."),
        ("weather", "Returns the weather for a city."),
        ("trips", "Trips that a van made in a period."),
        ("orders", "Orders placed this week."),
        ("energy", "Energy consumption of a site."),
        ("order_status", "Status of an order."),
        ("order_lines", "List the lines of an order."),
        ("wiki", "Use this tool to search the encyclopedia."),
        ("list_issues", "List the open and closed issues, and return the newest. Set `limit` to get fewer."),
        ("get_times", "Get the create and update times.\n\nArgs:\n    update: Refresh the cache. Delete the old one"),
        ("get_firmware", "Updates of a device."),
        ("elenca_ordini", ""),
        ("meteo", "Previsioni per una città."),
        ("giacenza", "Restituisce la giacenza di un articolo."),
    ],
)
def test_a_tool_reads_if_its_words_plainly_say_so(name, description):
    assert not writes(name, description)


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("frob", ""),
        ("refund_order", ""),
        ("refund_order", "Returns the refund's number."),
        ("refund", "Refund for an order."),
        ("return_book", "Return a book to the library."),
        ("get_or_create_user", "Get a user."),
        ("list_and_purge", ""),
        ("find_and_book", ""),
        ("check_in", "Check a guest's booking."),
        ("user_delete", "The user to forget."),
        ("mark_read", ""),
        ("get_message", "Fetch and delete the message."),
        ("get_message", "Fetch a message. This also marks it as read."),
        ("get_message", "Fetch a message, then archive it."),
        ("next_job", "Finds the next job and removes old ones."),
        ("cleanup", "A tool that deletes old files."),
        ("plants", "Water the plants."),
        ("defrost_freezers", "Defrost freezers of a store."),
        ("defrost", "Returns true on success."),
        ("git_commit", "Records changes to the repository"),
        ("record_temperature", "Record temperature of a room."),
        ("trova_o_crea_utente", ""),
        ("leggi_messaggio", "Legge il messaggio e lo elimina."),
        ("ordine", "Chiude un ordine."),
    ],
)
def test_any_other_tool_writes(name, description):
    assert writes(name, description)


def test_a_setting_wins_over_the_words():
    assert not writes("delete_order", writes=False)
    assert writes("get_order", writes=True)
    assert tool(tool(described("frob"), writes=True), shapes=["records"]).settings.writes


@pytest.mark.parametrize("settings", [{"noun": {"en": ("van", "vans")}}, {"shapes": ["records"]}, {"rows": ""}])
def test_describing_its_rows_makes_a_read_of_a_tool_with_no_changing_verb(settings):
    assert [writes(name, **settings) for name in ("vans", "delete_vans", "refund_order")] == [False, True, True]


def test_so_does_being_a_catalogues_source():
    kit = Toolkit([described("vans"), described("purge_vans")])
    kit.catalogue("van", "vans")
    assert not kit.tools["vans"].settings.writes
    with pytest.raises(SpondaError, match="writes=False"):
        kit.catalogue("old", "purge_vans")


def test_a_tool_built_by_hand_is_judged_too_but_a_clients_is_not():
    assert Tool("refund", "", {}, None, ToolSettings(timeout=5)).settings.writes is True
    assert listed_tools([{"name": "delete_order"}], "tools")[0].settings.writes is False
