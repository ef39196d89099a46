"""The C code refuses any size or index that would take it outside an array."""

import numpy as np
import pytest
from engine.tiny import WORDS, tiny_model

from wordclass.models import scheme
from wordclass.native import built
from wordclass.tagging import compiled
from wordclass.tagging.runner import Runner

RUNNER = Runner(tiny_model("student"), "portable", {})
ROWS, KINDS = RUNNER.rows(WORDS[:4])
WEIGHTS, FLOATS = np.ones((2, 3), np.int8), np.ones(2, np.float32)
LAYER = compiled.CompiledLayer("portable", WEIGHTS, FLOATS, FLOATS, None, 1).packed
NETWORK, ENCODER = RUNNER._network._parts, RUNNER.encoder._parts
SHAPE, (TABLE, *OTHER_TABLES) = NETWORK[1], ENCODER[1]
CONSTANTS = scheme._FACTORS, scheme._SALTS, scheme._ASCII, scheme._folded_and_kind


def changed(items, place, value):
    return (*items[:place], value, *items[place + 1 :])


# For each function: sound arguments, and for some of their places, values to refuse.
CALLS = {
    built.pack_layer: (
        ("portable", WEIGHTS, FLOATS, FLOATS, 0, 1, False),
        {
            0: ["abacus"],
            1: [b"", b"\1" * 5, WEIGHTS * 64, np.ones((2, 16_385), np.int8)],
            2: [b"", b"\0" * 7],
            3: [FLOATS[:1]],
            5: [0, 3],
        },
    ),
    built.apply_layer: (
        (LAYER, np.ones(3, "f"), np.ones(2, "f")),
        {0: [None], 1: [np.ones(4, "f"), np.ones(6, "f")[::2]], 2: [np.ones(1, "f"), bytes(8)]},
    ),
    built.encode: (
        (*ENCODER, scheme.extract(WORDS[:6]).keys, ROWS.copy()),
        {
            1: [
                (),
                (TABLE,) * 7,
                (TABLE,) * 3,
                (None, *OTHER_TABLES),
                *[
                    (changed(TABLE, *change), *OTHER_TABLES)
                    for change in [
                        *[(0, b""), (1, TABLE[1][1:]), (2, FLOATS), (3, TABLE[3][1:])],
                        *[(4, 64), (4, TABLE[4] - 1), (5, 0), (5, 10**6), (6, -1), (7, 18)],
                    ]
                ],
            ],
            2: [0, 2, 4],
            3: [(), ENCODER[3][1:], (LAYER,), (None,)],
            4: [b"", ENCODER[4][:160]],
            6: [0, 16],
            7: [np.zeros(17, np.uint64)],
            8: [ROWS[:5].copy(), ROWS.tobytes()],
        },
    ),
    built.tag: (
        (*NETWORK, ROWS, KINDS, np.int32([0, 3, 1]), np.int64([0, 1, 3])),
        {
            1: [changed(SHAPE, at, by) for at in range(6) for by in (-1, 10**6)]
            + [changed(SHAPE, at, SHAPE[at] + 2) for at in range(5)],
            3: [b""],
            4: [(), (LAYER,), NETWORK[5], NETWORK[4] * 18],
            5: [NETWORK[4], NETWORK[5][:-1]],
            6: [b""],
            7: [bytes(64)],
            9: [ROWS[:-1], memoryview(b"\0" + ROWS.tobytes())[1:]],
            10: [KINDS[:-1], KINDS + 2, KINDS - 200],
            11: [np.int32([0, 4, 1]), np.int32([0, -1, 1]), np.int32([0, 1])],
            12: [
                b"",
                np.int64([1, 3]),
                np.int64([0, 4]),
                np.int64([0, 5, 3]),
                np.int64([0, -1, 3]),
            ],
        },
    ),
    built.extract: (
        (*CONSTANTS, ["né"], np.zeros(1, np.int32)),
        {
            0: [b""],
            1: [b""],
            2: [b""],
            3: [None, lambda code: ()],
            4: [[], [3], ["x" * 25], ("né",)],
            5: [np.zeros(2, np.int32)],
        },
    ),
    built.Strings().add: ((["a"],), {0: [None, ("a",), ["a", 3]]}),
    built.Strings().adopt: (
        (built.Strings(), np.uint32([0])),
        {0: [None], 1: [np.uint32([1]), b"\0"]},
    ),
    built.Numbering().number: ((np.uint32([1]), np.uint16([7])), {0: [b"\0"], 1: [bytes(4)]}),
    built.take: (
        (("a", "b"), b"\1\0", 0, 1),
        {0: [(), ["a"], "ab"], 1: [b"\2\0", b"\0", "ab"], 2: [-1, 2, None], 3: [-1, 2, None]},
    ),
}


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__qualname__)
def test_unsound_arguments_raise(function):
    sound, faults = CALLS[function]
    function(*sound)
    for place, values in faults.items():
        for value in values:
            with pytest.raises((ValueError, TypeError, BufferError, IndexError)):
                function(*changed(sound, place, value))
    function(*sound)


@pytest.mark.parametrize("engine", built.engines())
@pytest.mark.parametrize("shape", ["student", "senna"])
def test_scores_that_are_not_numbers_still_give_real_labels(engine, shape):
    parts = (runner := Runner(tiny_model(shape), engine, {}))._network._parts
    for value in (np.nan, np.inf, 3e38):
        bias = np.frombuffer(parts[3], "f").copy()
        bias[::3] = value
        job = *runner.rows(WORDS[:30]), np.arange(30, dtype=np.int32), np.int64([0, 30])
        labels, _ = built.tag(*changed(parts, 3, bias), *job)
        assert np.frombuffer(labels, np.uint16).max() < len(runner.model.labels)
