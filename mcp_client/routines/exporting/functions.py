"""The functions that exported code may call. It gets only those that it does call.

None uses `evaluate`, after which a page would be refused a named secret.
"""

JAVASCRIPT = {
    "fromEnvironment": """function fromEnvironment(name) {
  if (process.env[name] === undefined) throw new Error(`Set ${name} in the environment.`);
  return process.env[name];
}""",
    "inRow": """// The target in the row, or else in the smallest part of the page, that has exactly these texts.
function inRow(page, texts, target) {
  const marked = "tr, li, [role=row], [role=listitem], [role=treeitem], [role=article]";
  let rows = page.locator(`${marked}, :not(:has(${marked}))`).filter({has: target});
  for (const text of texts) rows = rows.filter({has: page.locator(`text=${JSON.stringify(text)}`)});
  return rows.filter({hasNot: rows}).locator(target);
}""",
    "byName": """// The control with this name, or else the text.
async function byName(page, name) {
  const roles = ["button", "link", "menuitem", "tab", "option", "treeitem"];
  let control = page.getByLabel(name, {exact: true}).or(page.getByPlaceholder(name, {exact: true}));
  for (const role of roles) control = control.or(page.getByRole(role, {name, exact: true}));
  control = control.filter({visible: true});
  const text = page.getByText(name, {exact: true}).filter({visible: true});
  await control.or(text).first().waitFor();
  return (await control.count()) ? control : text;
}""",
    "wholeText": r"""function wholeText(text) {
  return new RegExp(`^\\s*${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\\s*$`);
}""",
    "withValue": """// The one of these fields that holds the value, as the method `read` gives it.
async function withValue(page, fields, read, value) {
  for (const end = Date.now() + 15000; ; await page.waitForTimeout(100)) {
    const found = [];
    for (const field of await fields.all()) {
      if ((await field[read]()).replace(/\\s+/g, " ").trim() === value) found.push(field);
    }
    if (found.length === 1) return found[0];
    if (found.length || Date.now() > end) throw new Error(`${found.length} fields hold ${JSON.stringify(value)}.`);
  }
}""",
    "setField": """async function setField(field, value) {
  await field.waitFor({state: "attached"});
  const isSelect = await field.locator("option").count();
  await (isSelect ? field.selectOption(value) : field.fill(value));
}""",
    "submitForm": """// Enter sends a form only from a one-line field.
async function submitForm(field) {
  const button = field.locator("xpath=ancestor::form[1]").locator("button:not([type]), [type=submit]").first();
  await ((await button.isVisible()) ? button.click() : field.press("Enter"));
}""",
    "answer": """// Any other dialog is dismissed.
function answer(dialog, start, text) {
  return dialog.message().replace(/\\s+/g, " ").trim().startsWith(start) ? dialog.accept(text) : dialog.dismiss();
}""",
    "isRequest": """function isRequest(method, url) {
  return (response) => response.request().method() === method && url.test(response.url());
}""",
}

PYTHON = {
    "from_environment": """def from_environment(name):
    if name not in os.environ:
        raise RuntimeError(f"Set {name} in the environment.")
    return os.environ[name]""",
    "in_row": """# The target in the row, or else in the smallest part of the page, that has exactly these texts.
def in_row(page, texts, target):
    marked = "tr, li, [role=row], [role=listitem], [role=treeitem], [role=article]"
    rows = page.locator(f"{marked}, :not(:has({marked}))").filter(has=target)
    for text in texts:
        rows = rows.filter(has=page.locator("text=" + json.dumps(text, ensure_ascii=False)))
    return rows.filter(has_not=rows).locator(target)""",
    "by_name": """# The control with this name, or else the text.
async def by_name(page, name):
    control = page.get_by_label(name, exact=True).or_(page.get_by_placeholder(name, exact=True))
    for role in ("button", "link", "menuitem", "tab", "option", "treeitem"):
        control = control.or_(page.get_by_role(role, name=name, exact=True))
    control = control.filter(visible=True)
    text = page.get_by_text(name, exact=True).filter(visible=True)
    await control.or_(text).first.wait_for()
    return control if await control.count() else text""",
    "whole_text": r"""def whole_text(text):
    return re.compile(rf"^\s*{re.escape(text)}\s*$")""",
    "with_value": """# The one of these fields that holds the value, as the method `read` gives it.
async def with_value(page, fields, read, value):
    for _ in range(150):
        found = [one for one in await fields.all() if " ".join((await getattr(one, read)()).split()) == value]
        if found:
            break
        await page.wait_for_timeout(100)
    if len(found) != 1:
        raise RuntimeError(f"{len(found)} fields hold {value!r}.")
    return found[0]""",
    "set_field": """async def set_field(field, value):
    await field.wait_for(state="attached")
    is_select = await field.locator("option").count()
    await (field.select_option(value) if is_select else field.fill(value))""",
    "submit_form": """# Enter sends a form only from a one-line field.
async def submit_form(field):
    button = field.locator("xpath=ancestor::form[1]").locator("button:not([type]), [type=submit]").first
    await (button.click() if await button.is_visible() else field.press("Enter"))""",
    "answer": """# Any other dialog is dismissed.
def answer(dialog, start, text=None):
    return dialog.accept(text) if " ".join(dialog.message.split()).startswith(start) else dialog.dismiss()""",
    "is_request": """def is_request(method, url):
    return lambda response: response.request.method == method and url.search(response.url)""",
}
