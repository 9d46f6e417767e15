"""The lessons on paths, instancing, landscape and invalidation."""

import math
from random import Random

import buildings
import plants
import props
from effects import Effects
from figures import villager, walker
from maths import cos, mix, noise, smoothstep
from mesh import join, lathe
from palette import (
    AMBER,
    CREAM,
    DEEPS,
    IRON,
    LAVENDER,
    LEAF,
    MEADOW,
    MOSS,
    OCHRE,
    RED,
    ROCK,
    ROSE,
    RUST,
    SAND,
    SHALLOWS,
    SLATE,
    SNOW,
    TEAL,
    WATER,
    WHITE,
    Material,
)
from stage import add_stage, lit_document, plinth
from terrain import Terrain

SECONDS = 12


def _windmill(document, at, scale):
    mill = document.node("Windmill", document.mesh("Windmill", buildings.windmill()), at, scale=scale)
    sails = document.mesh("Sails", buildings.sails())
    document.spin(document.node("Windmill sails", sails, buildings.WINDMILL_HUB, parent=mill), SECONDS, -1, "z")


def three_paths():
    document = lit_document("The three paths")
    document.camera("Front", (0, 11.5, 28), (0, 1.2, 0), 40)
    labels = {-9: "cached", 0: "per-view", 9: "dynamic"}
    add_stage(document, join(plinth(8, 11, label, 0.75).moved(x) for x, label in labels.items()), 17)

    _windmill(document, (-9.5, 0, -2.2), 0.6)
    barrel = document.mesh("Barrel", props.barrel())
    for i in range(5):
        document.node(f"Barrel {i + 1}", barrel, (-11.6 + 1.3 * i, 0, 4.2))
    pines = document.node("Pine trees", document.mesh("Pine", plants.pine()))
    document.instances(pines, [((-12, 0, 1.4), 0, 0.4), ((-6.2, 0, 1), 30, 0.45), ((-6.3, 0, -4), 70, 0.55)])

    frame, glass = buildings.greenhouse()
    greenhouse = document.node("Greenhouse", document.mesh("Greenhouse", frame), (0, 0, -2.6), 90, 0.8)
    panes = document.mesh("Greenhouse glass", glass)
    document.node("Greenhouse glass", panes, parent=greenhouse, volumetric_shadow=True)
    figure = document.mesh("Villager", villager(RED))
    for name, start in (("Baker", 0.05), ("Weaver", 0.38), ("Pedlar", 0.71)):
        walker(document, name, figure, [(-3, 4.6), (3, 4.6), (3, 1), (-3, 1)], SECONDS, start=start)

    fire = document.node("Campfire", document.mesh("Campfire", props.fire_pit()), (9, 0, 1), scale=1.8)
    effects = Effects(document)
    effects.flames("Flames", (0, 0.35, 0), fire)
    effects.sparks("Sparks", (0, 0.5, 0), fire)
    effects.smoke("Smoke", (0, 1.2, 0), fire, size=0.6)
    return document


def instancing():
    """Four barrels a plinth. Each plinth has its own colour, so that none merges with another's."""
    document = lit_document("What breaks instancing")
    document.camera("Front", (0, 12.5, 15.5), (0, -0.6, 0.6), 40)
    shape = props.barrel(WHITE, mix(IRON, WHITE, 0.25))

    def barrel(name, colour, own_copy=False, morph=None, **look):
        return document.mesh(name, shape.made_of(Material(name, colour, **look)), own_copy, morph)

    def dent(point):
        return (point[0] * 1.3, point[1] * 0.6, point[2] * 1.3)

    one_sided = barrel("One-sided", LAVENDER)
    groups = {
        "moved": [barrel("Green", LEAF)] * 4,
        "renamed": [barrel(name, TEAL) for name in ("Teal", "Teal.001", "Sea green", "Lagoon")],
        "mirrored": [barrel("Ochre", OCHRE)] * 4,
        "two-sided": [one_sided, barrel("Two-sided", LAVENDER, double_sided=True)] * 2,
        "tinted": [barrel(*tint) for tint in (("Red", RED), ("Rust", RUST), ("Amber", AMBER), ("Cream", CREAM))],
        "copied": [barrel("Slate", SLATE, own_copy=True) for _ in range(4)],
        "blended": [barrel("Frosted", SHALLOWS, alpha=0.55, alpha_mode="BLEND")] * 4,
        "morphing": [barrel("Rose", ROSE, morph=dent)] * 4,
    }
    plinths = []
    for place, (label, meshes) in enumerate(groups.items()):
        centre = (4.6 * (place % 4 - 1.5), 0, 6 * (place // 4) - 3.3)
        plinths.append(plinth(4, 3.2, label, 0.38, mix(CREAM, ROCK, 0.45), 0.8).moved(*centre))
        group = document.node(label.capitalize(), at=centre)
        for i, mesh in enumerate(meshes):
            scale = {"moved": 0.7 + 0.2 * (3 - i), "mirrored": (1 - 2 * (i % 2), 1, 1)}.get(label)
            at = (1.7 * (i % 2 - 0.5), 0, 1.5 * (i // 2 - 0.5))
            node = document.node(f"{label.capitalize()} barrel {i + 1}", mesh, at, scale=scale, parent=group)
            if label == "moved":
                document.spin(node, SECONDS, i + 1)
            if label == "morphing":
                document.animate(node, "weights", SECONDS, [(0.5 - cos(45 * key + 90 * i) / 2,) for key in range(33)])
    add_stage(document, join(plinths), 12, 0.8)
    return document


def landscape():
    document = lit_document("Desktop and mobile landscape")
    document.camera("Over the bay", (-72, 84, 108), (0, 0, 0), 50)
    document.camera("Off the shore", (14, 15, 76), (-4, 8, 0), 55)

    def height(x, z):
        out = math.hypot(x, z)
        inland = smoothstep(63, 0, out + 22 * noise(x, z, 21, 5) * smoothstep(64, 40, out) * smoothstep(0, 30, out))
        ridges = 1 - abs(noise(x, z, 19, 2)) - 0.35 * abs(noise(x, z, 7, 3))
        return -2.5 + 7 * inland**0.7 + 21 * inland**3 * (0.3 + 0.7 * ridges)

    terrain = Terrain(128, 8, 16, height)

    def colour(x, z):
        """In bands of height, as on a map, so that any slide of the surface would show."""
        y = terrain.height(x, z)
        band = mix(MEADOW, MOSS, min(1, y // 1.5 / 7))
        stony = mix(band, ROCK, smoothstep(0.95, 1.05, terrain.slope(x, z) * 0.7 + smoothstep(8, 18, y)))
        return SAND if y < 0.9 else SNOW if y + 1.5 * noise(x, z, 3, 4) > 18 else stony

    terrain.wash(512, colour)
    terrain.add_to(document, "Island", subsections=True)
    sea = lathe([(92, -3), *((radius, 0) for radius in (92, 70, 56, 44, 0))], 48, WHITE, caps=False).made_of(WATER)
    sea = sea.painted(lambda point: mix(SHALLOWS, DEEPS, smoothstep(36, 72, math.hypot(*point))))
    document.node("Sea", document.mesh("Sea", sea), cast_shadow=False)

    random = Random(1)
    spots = (terrain.on(random.uniform(-55, 55), random.uniform(-55, 55)) for _ in range(900))
    wooded = [(x, y, z) for x, y, z in spots if 1.4 < y < 8 and noise(x, z, 13, 6) > 0]
    pines = document.node("Pine trees", document.mesh("Pine", plants.pine(lod=1)))
    document.instances(pines, [(at, random.uniform(0, 360), random.uniform(0.35, 0.6)) for at in wooded])
    return document


def invalidation():
    document = lit_document("Invalidation")
    document.camera("Front", (0, 11, 29), (0, 1.4, 0), 40)
    labels = {-11.4: "moves", -3.8: "changes LOD", 3.8: "mirrors", 11.4: "edit these"}
    add_stage(document, join(plinth(7, 7, label, 0.52).moved(x) for x, label in labels.items()), 18)
    _windmill(document, (-11.4, 0, -0.5), 0.55)

    tree = document.node("Growing pine", document.mesh("Pine", plants.pine()), (-3.8, 0, 0))
    coarser = [document.mesh(f"Pine LOD{lod}", plants.pine(lod)) for lod in (1, 2)]
    document.lods(tree, list(zip(coarser, (0.34, 0.22))))
    document.animate(tree, "scale", SECONDS, [(0.62 + 0.3 * cos(30 * key),) * 3 for key in range(25)])

    signpost = document.node("Flipping signpost", document.mesh("Signpost", props.signpost()), (3.8, 0, 0))
    document.animate(signpost, "scale", SECONDS, [(-2 if 6 <= key % 24 < 18 else 2, 2, 2) for key in range(49)])

    shape = props.barrel(WHITE, mix(IRON, WHITE, 0.25))
    for row, material in enumerate((Material("Red paint", RED), Material("Teal paint", TEAL))):
        barrel = document.mesh("Barrel", shape.made_of(material))
        for i in range(3):
            at = (9.4 + 2 * i, 0, 3.2 * row - 1.6)
            document.node(f"{material.name.split()[0]} barrel {i + 1}", barrel, at, scale=1.7)
    return document
