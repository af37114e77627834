"""Measurements that the manual reports. None of them is a test."""
