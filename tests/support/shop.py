"""The small shop that the guide's tasks work on, and that the README's recording shows."""

from html import escape

from tests.support.site import Response

EMAIL, PASSWORD = "me@example.com", "throwaway-Pa55word"
PAGE_ROWS = 3

_STYLE = """<!doctype html><title>Shop</title><style>
  body { font: 18px system-ui, sans-serif; margin: 24px 32px; color: #1f2328; }
  h1 { font-size: 24px; margin: 0 0 16px; }
  main { display: grid; grid-template-columns: 260px 1fr; gap: 40px; align-items: start; }
  form, label { display: grid; gap: 4px; }
  form { gap: 12px; }
  input, select, button { font: inherit; padding: 6px 8px; min-width: 0; }
  table { border-collapse: collapse; width: 100%; }
  th, td { text-align: left; padding: 8px; border-bottom: 1px solid #d1d9e0; }
  [role=status] { color: #1a7f37; }
</style>"""
_ORDER_FORM = """<form method="post">
  <label>Customer <input name="customer" required autocomplete="off"></label>
  <label>Paper <select name="paper"><option>Plain<option>Ruled<option>Dotted</select></label>
  <label>Quantity <input name="quantity" type="number" min="1" required></label>
  <button>Place order</button>
</form>"""
_LOGIN = """<h1>Sign in</h1><main><form method="post" action="/login">
  <label>Email <input name="email" type="email"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Sign in</button>
</form></main>"""


def _table(orders):
    rows = "".join("<tr>" + "".join(f"<td>{escape(cell)}" for cell in order) for order in orders)
    return f"<table><thead><tr><th>Customer<th>Paper<th>Quantity<tbody>{rows}</table>"


class Shop:
    """`/new` takes orders from anyone. `/orders` lists them, a few to a page, to whoever has signed in."""

    def __init__(self, site):
        self.orders = []
        # Browsers share cookies between ports.
        self._cookie = f"shop{site.port}=signed-in"
        site.route("/new", self.new_order)
        site.route("/orders", self._list)
        site.route("/login", self._login)

    def new_order(self, request):
        status = ""
        if request.method == "POST":
            self.orders.append([request.form[name] for name in ("customer", "paper", "quantity")])
            status = "<p role=status>Order placed</p>"
        return f"{_STYLE}<h1>New order</h1><main>{_ORDER_FORM}<div>{_table(self.orders)}{status}</div></main>"

    def _list(self, request):
        if self._cookie not in request.headers.get("cookie", ""):
            return _STYLE + _LOGIN
        start = int(request.query.get("start", 0))
        end = start + PAGE_ROWS
        more = f'<a href="?start={end}">Next</a>' * (end < len(self.orders))
        return f"{_STYLE}<h1>Orders</h1>{_table(self.orders[start:end])}{more}"

    def _login(self, request):
        if request.form != {"email": EMAIL, "password": PASSWORD}:
            return Response("Wrong email or password", 403)
        return Response("", 303, {"Location": "/orders", "Set-Cookie": self._cookie})
