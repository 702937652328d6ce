"""What the bridge and its clients both use: settings, the home folder, errors and limits."""
