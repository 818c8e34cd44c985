"""Profile the decoder, accelerate it without changing it, and compare the two profiles."""

from decoder import Model, sentences, translate

import whichloop


def main() -> None:
    model, source = Model(), sentences()
    translate(model, source)  # so that neither side pays for warming up

    with whichloop.trace() as before:
        plain = translate(model, source)
    with whichloop.accelerate() as report, whichloop.trace() as after:
        accelerated = translate(model, source)

    print(report)
    print(f"\nBefore and after; {(plain == accelerated).mean():.0%} of the words are the same")
    print(whichloop.compare(before, after))


if __name__ == "__main__":
    main()
