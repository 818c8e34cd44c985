"""Measure, on the recording machine, the rates that advice and the fusion model rest on."""
