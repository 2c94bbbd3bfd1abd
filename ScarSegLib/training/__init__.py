"""Fitting the networks that find the heart. This package alone needs PyTorch."""
