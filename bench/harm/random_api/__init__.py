"""Random APIs that hold older data, and notice what is done to it. Start at generate.py."""
