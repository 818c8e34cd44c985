"""What was timed on the recording machine, for advice and the fusion model."""

from whichloop.model.numbers import Amount

CallRates = dict[str, Amount]
MachineRates = dict[str, Amount]


def join_rates(parts: list[MachineRates]) -> MachineRates:
    """The first machine's, with what only the others had measured."""
    return {name: rate for part in reversed(parts) for name, rate in part.items()}
