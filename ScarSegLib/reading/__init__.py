"""A reader's way through a case list, and the folder that keeps everyone's work."""
