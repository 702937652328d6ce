WORDS = """anchor buoy cargo dinghy estuary ferry galley harbour inlet jetty keel lagoon mast nautilus oar pier quay
rudder sail tiller vessel wharf yacht"""


def pick(run, *values):
    return values[run % len(values)]


def word(run):
    return pick(run, *WORDS.split())
