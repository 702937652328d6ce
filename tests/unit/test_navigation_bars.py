from bridge.results.navigation_bars import BarFilter


def page(first_ref, count=30, extra=()):
    links = [f' [{first_ref + n}] link "Department {n}"' for n in range(count)]
    return ['navigation "Main"', *links, *extra, 'heading "Title" level=1']


def filtered(lines, last_page, piece=7):
    earlier = BarFilter(frozenset())
    assert earlier.feed("\n".join(last_page)).split("\n") == last_page
    bars = BarFilter(frozenset(earlier.lines))
    pieces = [bars.feed("\n".join(lines[start : start + piece])) for start in range(0, len(lines), piece)]
    return "\n".join(filter(None, [*pieces, bars.flush()])).split("\n")


def test_a_repeated_bar_keeps_only_its_new_lines():
    assert filtered(page(100, extra=['  [7] link "3 unread"']), page(1)) == [
        'navigation "Main" (30 lines as on the last page: act by name, or take a snapshot)',
        ' [7] link "3 unread"',
        'heading "Title" level=1',
    ]


def test_a_sidebar_is_folded_with_the_bars_inside_it():
    def sidebar(first_ref):
        return ['complementary "Sidebar"', *(f" {line}" for line in page(first_ref)), "main"]

    assert filtered(sidebar(100), sidebar(1)) == [
        'complementary "Sidebar" (32 lines as on the last page: act by name, or take a snapshot)',
        "main",
    ]


def test_a_short_bar_and_a_mostly_new_one_stay_whole():
    assert filtered(page(100, 4), page(1, 4)) == page(100, 4)
    assert filtered(page(100, 60), page(1)) == page(100, 60)


def test_page_text_is_never_taken_for_a_bar():
    lines = ['"navigation"', *page(1)[1:]]
    assert filtered(lines, page(1)) == lines
