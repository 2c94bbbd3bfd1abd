"""ScarSeg on Slicer's nodes. Only `panel` needs Qt and the desktop application."""
