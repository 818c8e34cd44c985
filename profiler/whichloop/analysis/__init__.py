"""Conclusions from a profile's plain data: advice, fusion, comparison and expectations."""
