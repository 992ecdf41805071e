"""Trains the U-Net that segments a scan."""
