from app.importers.parts import Item, Part, joined


def test_long_and_short_responses_come_back_as_they_were_read():
    item, responses = Item(question="q"), ["짧다", "길다 " * 5000]
    item.responses.extend(responses)
    [chunk] = joined("m", "b", [Part([], items={"1": item})]).texts
    assert chunk.unpack()["1"].responses == responses
