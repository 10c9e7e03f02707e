"""Odin (Wang et al., ESEC/FSE 2022): where one event usually does one thing, a rare other outcome may be a bug."""
