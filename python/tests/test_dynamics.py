"""Accelerations, inverse dynamics and the mass matrix, of one state and of stacks."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dalembert


@pytest.fixture(scope="module")
def cart_pole():
    return dalembert.example("cart_pole")


def textbook(q, v, length=0.5):
    """M and the other terms of the cart-pole, with masses of 2 and 1."""
    sin, cos, spin = np.sin(q[..., 1]), np.cos(q[..., 1]), v[..., 1]
    entries = np.broadcast_arrays(3.0, -length * cos, -length * cos, length**2)
    others = np.broadcast_arrays(length * spin**2 * sin, -9.81 * length * sin)
    return np.stack(entries, -1).reshape(*entries[0].shape, 2, 2), np.stack(others, -1)


@pytest.mark.parametrize("stack", [(), (0,), (1,), (13,), (3, 5), (120_003,)])
def test_stacks_of_any_shape_match_the_textbook(cart_pole, stack):
    random = np.random.default_rng(1)
    (q, v, a), length = random.uniform(-3, 3, (3, *stack, 2)), random.uniform(0.2, 2, stack)
    mass, others = textbook(q, v, length)
    assert_allclose(cart_pole.mass_matrix(q, set={"l": length}), mass, atol=1e-13)
    needed = (mass @ a[..., None])[..., 0] + others - [2, 0]
    assert_allclose(cart_pole.inverse_dynamics(q, v, a, set={"l": length, "push": 2}), needed, atol=1e-12)
    free = np.linalg.solve(mass, -others[..., None])[..., 0]
    assert_allclose(cart_pole.accelerations(q, v, set={"l": length}), free, atol=1e-12)


def test_the_layout_and_the_type_of_an_array_do_not_matter(cart_pole):
    q = np.arange(24.0).reshape(12, 2)
    expected = np.array([cart_pole.accelerations(row, (1, 2)) for row in q.tolist()])
    unaligned = np.frombuffer(b" " + q.tobytes(), offset=1).reshape(q.shape)
    records = np.zeros(q.shape, dtype=[("flag", "i1"), ("value", "f8")])
    records["value"] = q
    strided = [np.asfortranarray(q), q.repeat(2, 0)[::2], q[::-1].copy()[::-1], unaligned, records["value"]]
    for same in [*strided, q.astype(int), q.astype(">f8"), q.astype("f4"), q.tolist()]:
        assert_array_equal(cart_pole.accelerations(same, [1, 2]), expected)


def test_the_time_the_states_and_the_models_own_values_count():
    model = dalembert.parse(
        """
parameters: {m: 1, weight: 10 * m}
coordinates: {x: 0}
states: {z: {initial: 3}}
kinetic_energy: m * der(x)^2 / 2
loads: {all: {coordinate: x, force: z * t - weight}}
""",
        set={"m": 2},
    )
    assert_allclose(model.accelerations(0, 0, t=[0, 2]), [[-10], [-7]])
    assert_allclose(model.accelerations(0, 0, t=1, states=[[4], [8]], set={"m": 4}), [[-9], [-8]])


def test_a_quaternion_is_scaled_to_unit_length():
    top = dalembert.example("heavy_top")
    q, v = np.array([0.5, 0.5, -0.5, 0.5]), [1, 2, 3]
    assert_allclose(top.accelerations(3 * q, v), top.accelerations(q, v), atol=1e-12)
    turned = top.start(set=dict(zip(top.positions + top.rates, [*(3 * q), *v], strict=True)))
    assert_allclose(turned.accelerations(), top.accelerations(q, v), atol=1e-12)


def test_constraints_are_met():
    bob = dalembert.parse("""
coordinates: {x: 0, y: -2}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 10 * y
constraints: {rod: x^2 + y^2 = 4}
""")
    angle, rate = np.linspace(-3, 3, 11)[:, None], 1.5
    out, along = np.hstack([np.sin(angle), -np.cos(angle)]), np.hstack([np.cos(angle), np.sin(angle)])
    expected = -10 * np.sin(angle) * along - 2 * rate**2 * out
    assert_allclose(bob.accelerations(2 * out, 2 * rate * along), expected, atol=1e-12)
    with pytest.raises(dalembert.ModelError, match="breaks the constraint `rod`"):
        bob.accelerations([0, -2.1], [0, 0])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"q": [0, 0, 0]}, r"positions are \[x, theta\]"),
        ({"v": 0}, "rates are"),
        ({"q": np.zeros((2, 5))}, r"\[N, 2\]"),
        ({"q": np.zeros((4, 2)), "v": np.zeros((5, 2))}, "a stack of the shape"),
        ({"q": [[0, 0], [0, np.nan]]}, "case 1: .* not finite"),
        ({"q": [np.nan, 0]}, "not finite"),
        ({"q": [0, 1j]}, "real"),
        ({"q": np.array([0, 1j])}, "real"),
        ({"set": {"pole_mass": [1, 1, -1]}}, "case 2: .*mass"),
        ({"set": {"mass": 1}}, "is not a parameter"),
    ],
)
def test_bad_cases_are_refused(cart_pole, arguments, words):
    with pytest.raises(dalembert.ModelError, match=words):
        cart_pole.accelerations(**{"q": [0, 0], "v": [0, 0]} | arguments)


def test_what_is_no_function_of_the_state_is_refused():
    rail = dalembert.example("inclined_rail")
    with pytest.raises(dalembert.ModelError, match="friction that sticks"):
        rail.inverse_dynamics([0], [1], [0])
    assert_allclose(rail.mass_matrix([0]), rail.start().mass_matrix())


def test_threads_share_a_model(cart_pole):
    stacks = np.random.default_rng(2).uniform(-3, 3, (40, 2, 500, 2))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda stack: cart_pole.accelerations(*stack), stacks))
    assert_array_equal(found, cart_pole.accelerations(stacks[:, 0], stacks[:, 1]))


def test_the_default_states_follow_what_is_set():
    model = dalembert.parse(
        "parameters: {z0: 1}\ncoordinates: {x: 0}\nstates: {z: {initial: z0}}\nkinetic_energy: der(x)^2/2\n"
        "loads: {push: {coordinate: x, force: z}}"
    )
    assert model.accelerations([0], [0], set={"z0": 5}) == [5]
    with pytest.raises(dalembert.ModelError, match="give `states`"):
        model.accelerations([0], [0], set={"z0": [5, 6]})
