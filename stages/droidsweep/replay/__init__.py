"""Drives a device: sessions, flows, finding widgets again, and shortening."""
