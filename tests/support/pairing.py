import re


def new_code(home):
    return re.search(rf"\b(\w{{4}}-){{3}}{home.port}\b", home.run("pair", check=True).stdout)[0]


def mistyped(code):
    return ("3" if code[0] == "2" else "2") + code[1:]
