"""A tidy-looking market yard with every fault that an export can bring. Each group of nodes has one fault."""

from random import Random

import plants
import props
from buildings import COTTAGE
from figures import rig, villager
from maths import cos, mix, sin, sub
from mesh import box, card, join, lathe
from palette import (
    AMBER,
    CREAM,
    LAVENDER,
    LEAF,
    OCHRE,
    RED,
    ROSE,
    SAND,
    SLATE,
    STONE,
    TEAL,
    TERRACOTTA,
    TIMBER,
    WHITE,
    WOOD,
    Material,
    shade,
)
from stage import add_stage, lit_document, plinth


def _row(document, name, mesh_at, spots, scale_at=lambda i: None, **settings):
    """A group of nodes numbered as Blender would. `mesh_at` is given each one's number."""
    group = document.node(f"{name} group")
    for i, spot in enumerate(spots):
        document.node(f"{name}.{i + 1:03}", mesh_at(i), spot, scale=scale_at(i), parent=group, **settings)


def _copies(document):
    """Equal geometry stored many times, as it is and with each copy's transform baked in."""
    spots = [(-10.5 + 1.05 * (i % 4), 0, 1.2 + 1.1 * (i // 4)) for i in range(12)]
    _row(document, "Barrel", lambda i: document.mesh(f"Cylinder.{i:03}", props.barrel(sides=8), own_copy=True), spots)
    stack = [(8.2 + 0.95 * i + 0.48 * level, 0.8 * level, -0.5) for level in range(3) for i in range(3 - level)]
    crates = [props.crate().turned(7 * i - 15).moved(*spot) for i, spot in enumerate(stack)]
    _row(document, "Crate", lambda i: document.mesh(f"Cube.{i:03}", crates[i], own_copy=True), [None] * len(crates))


def _colours(document):
    """One shape in many tints, and a model with a material for each plain colour."""
    pot = lathe([(0.2, 0), (0.38, 0.4), (0.2, 0.75), (0.27, 0.88), (0.15, 0.8)], 8, WHITE)
    tints = (TERRACOTTA, OCHRE, TEAL, SLATE, ROSE, LAVENDER, RED, AMBER)
    pots = [document.mesh("Pot", pot.made_of(Material(f"Glaze.{i:03}", tint))) for i, tint in enumerate(tints)]
    _row(document, "Pot", pots.__getitem__, [(4.2 + 0.9 * i, 0, 3.6) for i in range(len(pots))])

    wheel = lathe([(0.5, -0.05), (0.5, 0.05)], 10, WHITE).turned(x=90)
    parts = [
        (box(2.2, 0.5, 1.2, WHITE).moved(y=0.55), TEAL),
        (join(wheel.moved(0, 0.5, z) for z in (-0.68, 0.68)), TIMBER),
        (join(box(0.07, 2.1, 0.07, WHITE).moved(x, 0, 0.5) for x in (-1, 1)).ring(2), WOOD),
        (box(2.6, 0.5, 1.6, WHITE, 0.3).moved(y=2.1), RED),
        (box(1.8, 0.3, 0.9, WHITE, 0.6).moved(y=1.05), AMBER),
    ]
    cart = join(part.made_of(Material(f"Material.{i:03}", colour)) for i, (part, colour) in enumerate(parts))
    document.node("Cart", document.mesh("Cart", cart), (4.6, 0, -0.4), -15)


def _blending(document):
    """BLEND on what is opaque, and on what is a cut-out."""
    bench = box(1.7, 0.1, 0.5, WOOD).moved(y=0.42) + box(0.12, 0.42, 0.44, TIMBER).moved(0.65).ring(2)
    mesh = document.mesh("Bench", bench.made_of(Material("Varnish", alpha_mode="BLEND", roughness=0.5)))
    _row(document, "Bench", lambda _: mesh, [(x, 0, z) for x in (-4, -1.8) for z in (1.4, 2.6, 3.8)])
    leaves = plants.leaves()._replace(name="Shrub leaves", alpha_mode="BLEND", double_sided=True)
    shrub = document.mesh("Shrub", card(1.5, 1.5, LEAF, leaves).turned(x=-25).moved(0, 0.65, 0.1).ring(3))
    _row(document, "Shrub", lambda _: shrub, [(2.4 + 1.2 * i, 0, -4.4) for i in range(8)])


def _idle_deformers(document):
    """Skins and morph targets that no animation moves."""
    figure = document.mesh("Villager", villager(SLATE))
    for i, (at, turn) in enumerate((((2.4, 0, 0.8), 60), ((6.8, 0, 0.6), -30), ((-4.6, 0, -0.2), 20))):
        rig(document, f"Villager.{i + 1:03}", figure, at=at, turn=turn)
    sack = lathe([(0.3, 0), (0.38, 0.3), (0.12, 0.7), (0.18, 0.82)], 7, mix(SAND, CREAM, 0.4))
    mesh = document.mesh("Sack", sack, morph=lambda point: (point[0], point[1] * 0.7, point[2]))
    _row(document, "Sack", lambda _: mesh, [(-10.4 + 0.8 * i, 0, 0.1) for i in range(4)])


def _split_buckets(document):
    """Mirroring and sidedness that change nothing in the picture, and a path override."""
    lamp = document.mesh("Lamp post", props.lamp_post())
    spots = [(x, 0, z) for z in (-0.6, 5) for x in (-6.2, 1.2)]
    _row(document, "Lamp post", lambda _: lamp, spots, lambda i: (1 - 2 * (i % 2), 1, 1))
    post = lathe([(0.16, 0), (0.13, 0.55), (0, 0.68)], 6, WHITE)
    stones = (Material("Stone", STONE), Material("Stone.001", STONE, double_sided=True))
    bollards = [document.mesh("Bollard", post.made_of(stone)) for stone in stones]
    _row(document, "Bollard", lambda i: bollards[i % 2], [(-11 + 2 * i, 0, 6.4) for i in range(12)])
    haystack = document.mesh("Haystack", props.haystack().scaled(0.6))
    _row(document, "Haystack", lambda _: haystack, [(10.6, 0.1, -2.6), (8.9, 0.1, -2.8)], path="per-view")
    document.node("Signpost", document.mesh("Signpost", props.signpost()), (2.6, 0, 4.8), path="dynamic")


def _clutter(document):
    """Pebbles that cast shadows, and a fence whose every picket is a mesh of its own."""
    random = Random(2)
    pebble = document.mesh("Pebble", props.boulder().scaled(0.08))
    _row(
        document, "Pebble", lambda _: pebble, [(random.uniform(-11, 11), 0, random.uniform(4.6, 6)) for _ in range(60)]
    )

    def picket(i):
        board = box(0.32, random.uniform(1.2, 1.6), 0.07, shade(CREAM, random.uniform(0.85, 1)), random.uniform(0.7, 1))
        return document.mesh(f"Plane.{i:03}", board)

    _row(document, "Picket", picket, [(-11.7 + 0.45 * i, 0, -6.6) for i in range(53)])


def _waste(document):
    """Colliders without a material, hidden in the walls, and a dense ornament without LODs."""
    cottage = document.mesh("Cottage", COTTAGE.mesh())
    collider = document.mesh("UCX_Cottage", box(4.4, 2.4, 5.4, WHITE).made_of(None))
    for i, x in enumerate((-8, -2)):
        house = document.node(f"Cottage.{i + 1:03}", cottage, (x, 0, -3.7), scale=0.75)
        document.node(f"UCX_Cottage_{i + 1:02}", collider, parent=house)
    profile = [(0.16 * sin(180 * step / 40), 0.16 - 0.16 * cos(180 * step / 40)) for step in range(1, 40)]
    ball = lathe(profile, 48, WHITE).lit_as(lambda point: sub(point, (0, 0.16, 0)))
    mesh = document.mesh("Sphere", ball.made_of(Material("Brass", AMBER, roughness=0.3)))
    _row(document, "Finial", lambda _: mesh, [(x, 0.6, 6.4) for x in (-11, 11)])


def bad_export():
    document = lit_document("A badly exported scene")
    document.camera("Camera", (2, 14, 24), (0, -0.4, 1), 40)
    add_stage(document, plinth(24, 14, "market yard", top=SAND), 16)
    for fault in (_copies, _colours, _blending, _idle_deformers, _split_buckets, _clutter, _waste):
        fault(document)
    return document
