"""The words for each note."""

from typing import cast

from bridge.protocol.notes import Note, PlainNoteCode, PromptKind, SetField
from bridge.shared.reply import to_json

_DRAG_UNNOTICED = "the page showed no sign of having picked it up, so nothing may have moved."
_POPUP_BLOCKER = "which the popup blocker stops unless this site may open popups"

PLAIN_NOTES: dict[PlainNoteCode, str] = {
    "browserRestarted": "the browser was started again, so its old tabs are gone",
    "busyIndicator": "work is pending: the page shows a busy indicator",
    "cellUnchanged": "only the editor has the text, and the cell still has its old value. `fill` the cell itself",
    "clickLost": "the target was pressed, but the page changed before a click event could follow",
    "clickSynthesized": "the press moved the target, so its click event was DOM input",
    "collapsedButShown": "it said that it was collapsed while its panel showed, so its state may be wrong. Look at it",
    "controlClickAsMeta": "Meta was held in place of Control, with which macOS makes a right click",
    "dialogHasButtons": "the form has no submit button. If its dialog is still open, click the button that saves",
    "dragUnnoticed": f"{_DRAG_UNNOTICED} Try `holdMs`, such as 500, or its handle",
    "dropBesideSingleInput": "the file input in there takes one file, so check that the page kept them all",
    "dropOnWholePage": "the whole page takes drops, so check that it used the files",
    "editNotDrawn": "the browser has yet to draw the last edit, and may then scroll back to it",
    "emulationEnded": "emulation has ended, as the debugger came off",
    "eventsDropped": "some earlier events in this tab are left out",
    "fieldUnseen": "nobody can see this field or reach it with Tab, so the page may ignore it. Set the drawn one",
    "filePickerAsked": "the page asked for a File System Access picker, which only a person can answer",
    "fileTypeUnlisted": "the input asks for other types of file, so check that the page kept what it was given",
    "formNeedsPopups": f"the form posts into a new tab, {_POPUP_BLOCKER}",
    "frameHasNewPage": "a frame in the page has gone to another page, which `snapshot` shows",
    "frameNavigatedInstead": "the page stayed, and a frame in it navigated",
    "heldDragUnnoticed": f"{_DRAG_UNNOTICED} Try a longer `holdMs`, or its handle",
    "hiddenFieldUnchanged": (
        "the page has not taken the text yet: the hidden field that holds its value is unchanged. "
        "Choose a suggestion with `select`, or try `type` with `pressEnter`"
    ),
    "linkFollowed": "the site is read-only, so the link was followed by its address, and the page got no click",
    "linkNeedsPopups": f"the link opens a new tab, {_POPUP_BLOCKER}",
    "noFieldFocused": "no field has the focus, so the keys went to the page",
    "noOptionChosen": "the text is entered, and no option is chosen",
    "choiceStillShown": "the select still shows a choice or a placeholder, so it may not be empty",
    "choiceAwaitsButton": "the choice is marked in a dialog, and not confirmed. Click the dialog's button for that",
    "optionAdded": "the list had no such option, and took the text as a new value",
    "optionsAlike": "several options have that label, and the first was taken. For another, `select` by value or index",
    "optionsOnlyHighlighted": (
        "in a pair of lists this may only highlight the options. Click the button that moves them, before saving"
    ),
    "pageClosedTab": "the page closed its tab",
    "pageEmpty": "the page is empty",
    "pageLoading": "the page is still loading; this is what has arrived so far",
    "pageRequestsPending": "more may come: requests of the page are still in flight",
    "pageStillEmpty": "the page is still empty; `wait` for it",
    "popupNotPrinted": (
        "the page asked to print its popup. Nothing was printed, and the popup stays open: `read` it, then `close` it"
    ),
    "popupNotReadable": (
        "the page tried to read a value from its popup or its opener, and got none, as the popup is a background tab. "
        "If it does not go on, have the user open the popup with `request_human`"
    ),
    "popupSiteBlocked": "the new tab was not loaded, as the user has closed this site to agents. `close` it",
    "requestsPending": "requests that it started are still in flight",
    "routeUndecided": "a request failed, as its route was not fulfilled, continued or aborted in two minutes",
    "rowsMayBeMissing": "a part of the list stayed empty, so rows may be missing",
    "searchPending": "the search may still be to come, so what shows may be for another text. `wait` until settled",
    "selectReplaced": "the page drew the select anew, and it may still hold what it had. Look at it",
    "sentWithEnter": "there is no form, so Enter was pressed. If that saved nothing, click the page's own button",
    "socketPending": "work may be pending: a message that it sent over a WebSocket has no answer yet",
    "tabReloaded": "the browser had unloaded this tab, so it was loaded again",
    "traceIncomplete": "the trace's buffer filled up, so its end is missing",
    "traceLost": "the trace was lost, as the debugger came off",
    "unsavedWarningSkipped": "the page objected to being left, as with unsaved changes, and was left all the same",
    "valueInvalid": "the page marks the text as invalid, and may not use it. Check the format that it asks for",
    "valuePartlyTaken": "the page has taken only the start of the text. The rest is still in the field: `press` Enter",
    "valueShownElsewhere": "the page has taken the text out of the field, and shows it elsewhere; earlier tags stay",
}

_ASK = "If it is needed, have the user do this with `request_human`"
# What happened, and the next step. The note's `detail` goes into the braces.
PROMPT_NOTES: dict[PromptKind, str] = {
    "appLink": "{} is a link to another program, which was not started. " + _ASK,
    "authentication": "{} asks for a sign-in in the browser's own prompt. Have the user sign in with `request_human`",
    "followedAppLink": (
        "{} is a link to another program. The browser gives no way to stop this one, and may be asking the user. "
        "If the tab takes no input, `close` it and `open` another"
    ),
    "fullscreen": "the page asked for full screen, and was refused. " + _ASK,
    "location": (
        "the page asked for permission to know the location, and was refused. "
        "Give it one with `emulate` and repeat the action, or use `request_human`"
    ),
    "passkey": (
        "the page asked for a passkey or security key, and was refused. "
        "Choose another way to sign in, or use `request_human`"
    ),
    "permission": "the page asked for the permission {}, and was refused. " + _ASK,
    "print": "the page asked to print. Nothing was printed: use `pdf` in Chrome, `read`, or `request_human`",
    "resubmission": (
        "the page tried to reload, which would send its form again, and was stopped. "
        "To send it again, `navigate` with action reload and `resubmit: true`"
    ),
    "window": "the page asked for one of the browser's own dialogs or windows ({}), and was refused. " + _ASK,
}


def note_text(note: Note) -> str:
    match note["code"]:
        case "valueDiffers":
            value = to_json(note["value"]) if "value" in note else "another value than was given"
            return f"the field now holds {value}"
        case "typedTextDiffers" | "typedLinesDiffer":
            value = f": {to_json(note['value'])}" if "value" in note else ""
            remedy = ". `fill` enters text as it is" * (note["code"] == "typedLinesDiffer")
            return f"the field now holds other text than was typed{value}{remedy}"
        case "valueLost":
            return f"the page took back the value that was filled in: {note['control']}{' is empty' * note['empty']}"
        case "choiceUnconfirmed":
            return f"{to_json(note['option'])} changed its look when clicked, but the list does not say what is chosen"
        case "defaultButtonUsed":
            first, other = to_json(note["button"]), to_json(note["other"])
            return f"`submit` uses the form's first button, {first}, and not {other}"
        case "requestFailed":
            return f"a request that the page sent meanwhile failed ({note['reason']}); `network` shows it"
        case "undoTimerPending":
            return (
                f"nothing was sent yet, and the page set a timer of {note['reason']}. Leaving before then may undo this"
            )
        case "nameInLonger":
            return f"the name matched a longer one: {note['control']}"
        case "nameInWord":
            return f"the name matched only a part of a word, in {note['control']}"
        case "classesChanged":
            return f"the target or a box around it changed its picture or classes: {note['reason']}"
        case "targetOutsideRow":
            return f"the target is outside the row that has the `within` text, and may be for others: {note['control']}"
        case "withinInWord":
            return f"`within` matched only a part of a word, in {note['control']}"
        case "firstButtonPressed":
            return f"this pressed the form's first button, {note['reason']}, so nothing may have been saved"
        case "formNotSent":
            return f"the form was not submitted, as a field is not valid: {note['reason']}"
        case "fieldBehindModal":
            return f"a field is behind the open dialog, and not in it: {note['control']}"
        case "fieldOutsideForm":
            return f"a field is not in the form, and may not have been sent with it: {note['control']}"
        case "formMayBeInvalid":
            return f"the form may not have been sent, as a field is not valid: {note['control']}"
        case "domInputUsed":
            return f"DOM input was used: {note['reason']}"
        case "mockRefused":
            return f"a mock was not applied: {note['reason']}"
        case "mocksEnded":
            return f"the tab's mocks have ended, as {note['reason']}. Requests go to their servers again"
        case "routeRefused":
            return f"a request failed, as the browser refused what its route or mock decided: {to_json(note['reason'])}"
        case "routesEnded":
            return f"a script's routes have ended, as {note['reason']}. Requests go to their servers again"
        case "popupStopped":
            return f"its popup was stopped: {note['reason']}"
        case "changesUnread":
            return note["reason"]
        case "tabRefused":
            return f"the page tried to open {to_json(note['url']) if 'url' in note else 'a tab'}: {note['reason']}"
        case "heldBefore":
            already = f"{note['subject']} was already {note['goal']} before the action"
            return f"{already}, so that does not prove its outcome"
        case "tabRenumbered":
            return f"the browser has renumbered this tab: `tabs` lists it as {note['tabId']}"
        case "browserPrompt" if note["kind"] in PROMPT_NOTES:
            return PROMPT_NOTES[note["kind"]].format(to_json(note.get("detail", "")))
        case "fieldsSet":
            return "\n".join(map(_field_line, note["fields"]))
        case _:
            # A newer extension may know codes that this bridge does not.
            return PLAIN_NOTES.get(cast(PlainNoteCode, note["code"])) or to_json(note)


def _field_line(field: SetField) -> str:
    return f"field {field['number']}: set" + (f"; {note_text(field['note'])}" if "note" in field else "")


def is_warning_note(note: Note) -> bool:
    """The others only say how the work was done, or describe a snapshot that a script does not print."""
    if note["code"] == "fieldsSet":
        return any("note" in field and is_warning_note(field["note"]) for field in note["fields"])
    return note["code"] not in (
        "classesChanged",
        "clickSynthesized",
        "defaultButtonUsed",
        "domInputUsed",
        "frameHasNewPage",
        "pageEmpty",
        "valueShownElsewhere",
    )
