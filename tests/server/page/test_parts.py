from playwright.sync_api import expect


def test_a_part_is_removed_or_changed_and_the_conversation_goes_on_from_there(assisted, parcels):
    page = assisted(parcels)
    page.ask("How many closed parcels are in Turin?")
    expect(page.press("Remove “state closed”")).to_contain_text("Parcels, city Turin: 100 parcels.")
    expect(page.button("Remove “city Turin”")).to_have_count(1)
    page.button("Change “city Turin”").last.click()
    expect(page.press("Rome")).to_contain_text("Parcels, city Rome: 200 parcels.")
    expect(page.locator(".question").last).to_have_text("Number of parcels with city Rome")
    page.reload()
    expect(page.ask("And their maximum weight?")).to_contain_text("city Rome: weight maximum 400")


def test_a_number_is_typed_and_escape_closes_the_editor(assisted, parcels):
    page = assisted(parcels)
    page.ask("How many parcels have weight over 390?")
    (part := page.button("Change “weight > 390”")).click()
    page.keyboard.press("Escape")
    expect(part).to_be_focused()
    expect(page.get_by_label("New value")).to_be_hidden()
    page.keyboard.press("Enter")
    page.keyboard.type("397.5")
    page.keyboard.press("Enter")
    expect(page.settled()).to_contain_text("weight > 397.5: 3 parcels.")


def test_an_edit_that_is_refused_leaves_the_answer_standing(assisted, fleet):
    page = assisted(fleet)
    page.ask("How many trips did Blue Transit make yesterday?")
    page.button("Change “11 March 2025”").click()
    page.get_by_label("Another period").fill("whenever")
    expect(page.press("Apply")).to_contain_text("I did not understand “whenever”")
    page.button("Change “Blue Transit”").click()
    with page.expect_request("**/completions") as request:
        expect(page.press("Red Ducato")).to_contain_text("Red Ducato, 11 March 2025: 3 trips.")
    assert "whenever" not in request.value.post_data


def test_the_readings_of_a_question_are_buttons_in_place_of_its_list(assisted, parcels):
    page = assisted(parcels, ["no query"])
    answer = page.ask("How many zorbly parcels are in Turin?")
    reading = "parcels, city Turin: number of parcels"
    assert answer.inner_text().count(reading) == 1
    expect(page.press(reading)).to_contain_text("100 parcels")
