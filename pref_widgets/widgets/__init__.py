"""The notebook widgets. Nothing is imported here, so that the sidebar's listing stays cheap."""
