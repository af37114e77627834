"""Validate what the importers read and save it. The form, the command line and the API all come through here."""
