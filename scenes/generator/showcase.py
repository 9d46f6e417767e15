"""The showcase: a village in a valley, as four players see it."""

import math
from collections import Counter
from itertools import pairwise
from random import Random

import buildings
import plants
import props
import valley
from buildings import COTTAGE, FARMHOUSE, TOWNHOUSE
from effects import Effects
from figures import villager, walker
from gltf import Document
from maths import add, around, heading, length, mix, noise, rotate, rotation, smoothstep, spaced, sub, times, unit
from mesh import lathe, lump
from palette import (
    AMBER,
    CREAM,
    LAVENDER,
    LEAF,
    MOSS,
    OCHRE,
    RED,
    RUST,
    SLATE,
    STONE,
    STRAW,
    SUNLIGHT,
    TEAL,
    TIMBER,
    WHITE,
    shade,
)
from valley import BRIDGE, CAMP, FLOOR, GLADES, MILL, SQUARE

SECONDS = 40
# Each house's kind, x, z and turn, and whether its chimney smokes.
HOUSES = [
    (TOWNHOUSE, -20, -10, 35, True), (TOWNHOUSE, -7, -12, -20, False), (COTTAGE, -26, -3.5, 65, False),
    (COTTAGE, -0.5, -6.5, -25, True), (FARMHOUSE, -24.5, 9, 125, True), (COTTAGE, -3, 11, -110, False),
    (COTTAGE, -19.5, -21, 80, False), (FARMHOUSE, -5.5, -23, -80, False), (TOWNHOUSE, -35, -4.5, 10, False),
    (COTTAGE, -35, 10, 170, False), (COTTAGE, -29, -16, 40, True), (TOWNHOUSE, -17, -32, 75, False),
    (COTTAGE, -18, 16, 100, False), (FARMHOUSE, 48, -20, -15, True),
]  # fmt: skip
# Each player's eye and target, as x, height above the valley's floor and z, and the vertical angle.
PLAYERS = [
    ((-3, 15, 62), (5, 4.6, -4), 46),
    ((-5.6, 3.3, 6.2), (-17, 3.1, -5), 56),
    ((15, 5, 17.5), (30, 7, -18), 48),
    ((39.5, 3.8, 39.5), (8, 1.6, 15), 48),
]
# Trees that frame the pictures: x, z and scale.
SET_TREES = {
    "Oak": [(-12.5, -18, 1.1), (2, -15, 1.2), (-28, 19, 1.3), (18, -9, 0.9), (42, 23, 1.2)],
    "Maple": [(-24, 27, 1.1), (-27, -10, 1.1), (21, 47, 1.0), (44, -30, 1.2)],
    "Birch": [(-27, 36, 1.1), (15, -20, 1.1), (36, 20.5, 0.9)],
}


def _is_clear_of_cameras(x, z, metres):
    """Whether a spot is neither just behind a player nor in the first `metres` ahead."""
    sights = ((eye[::2], unit(sub(target, eye)[::2])) for eye, target, _ in PLAYERS)
    return all(math.dist((x, z), add(eye, times(ahead, metres * 0.25))) > metres * 0.75 for eye, ahead in sights)


class Showcase:
    def __init__(self):
        self.document = Document("Valley", animation="Village life")
        self.effects = Effects(self.document)
        self.terrain = valley.land()
        self.random = Random(1)
        self.names = Counter()
        # Circles, as x, z and radius, in which nothing more may grow.
        self.taken = [(*SQUARE, 8), (*CAMP, 3.4), *((x, z, 1.5) for x, z in valley.lane_spots())]

    def place(self, name, mesh, x, z, turn=0, *, parent, radius=0, above=0, **settings):
        """Stands a node on the ground, numbered as Blender would, with a patch of shade at its foot."""
        number = self.names[name]
        self.names[name] += 1
        if radius:
            self.taken.append((x, z, radius))
            self.terrain.blot((x, z), radius * 1.25, shade(MOSS, 0.8), cover=0.3)
        name = f"{name}.{number:03}" if number else name
        return self.document.node(name, mesh, self.terrain.on(x, z, above), turn, parent=parent, **settings)

    def repeat(self, name, faces, spots, parent, **settings):
        mesh = self.document.mesh(name, faces)
        return [self.place(name, mesh, *spot, parent=parent, **settings) for spot in spots]

    def scatter(self, name, faces, spots, parent, sizes=(0.8, 1.25), **settings):
        """One instanced node. A spot is x and z, and may give a scale."""
        node = self.document.node(name, self.document.mesh(name, faces), parent=parent, **settings)
        uniform = self.random.uniform
        places = [
            (self.terrain.on(x, z), uniform(0, 360), size[0] if size else uniform(*sizes)) for x, z, *size in spots
        ]
        self.document.instances(node, places)
        return node

    def open_spots(self, count, reach, likelihood, room=0):
        """Dry spots within `reach` of the middle, off the fields and `room` clear of all that stands."""
        spots = []
        while len(spots) < count:
            x, _, z = around(self.random.uniform(0, 360), reach * math.sqrt(self.random.random()))
            if self.random.random() > likelihood(x, z) or self.terrain.height(x, z) < 0.6:
                continue
            is_farmed = any(field.across_and_inset(x, z)[1] > -room for field in valley.FIELDS)
            if not is_farmed and all(math.hypot(x - a, z - b) > radius + room for a, b, radius in self.taken):
                spots.append((x, z))
                if room:
                    self.taken.append((x, z, room))
        return spots

    def floor(self, x, z):
        on_bridge = abs(z - BRIDGE[1]) < 1.6 and abs(x - BRIDGE[0]) < buildings.BRIDGE_REACH
        return FLOOR + buildings.bridge_deck(x - BRIDGE[0]) if on_bridge else self.terrain.height(x, z)

    def players(self):
        group = self.document.node("Players")
        for number, (eye, target, degrees) in enumerate(PLAYERS, 1):
            self.document.camera(
                f"Player {number}", add(eye, (0, FLOOR, 0)), add(target, (0, FLOOR, 0)), degrees, group
            )
        self.document.sun((0.38, 0.56, 0.74), SUNLIGHT, 3.3)

    def village(self):
        document, group = self.document, self.document.node("Village")
        kinds = (COTTAGE, TOWNHOUSE, FARMHOUSE)
        fine = {kind: document.mesh(kind.name, kind.mesh()) for kind in kinds}
        coarse = {kind: document.mesh(f"{kind.name} LOD1", kind.mesh(fine=False)) for kind in kinds}
        for kind, x, z, turn, smokes in HOUSES:
            house = self.place(kind.name, fine[kind], x, z, turn, parent=group, radius=4.2)
            document.lods(house, [(coarse[kind], buildings.HOUSE_LOD_SIZE)])
            if smokes:
                top = add(self.terrain.on(x, z), rotate(rotation(turn), kind.chimney_top()))
                self.effects.smoke(f"{kind.name} smoke", top, group)
        (forge,) = self.repeat("Forge", buildings.forge(), [(-20, 3.4, 95)], group, radius=3.4)
        self.effects.sparks("Forge sparks", buildings.FORGE_HEARTH, forge)
        self.effects.smoke("Forge smoke", buildings.FORGE_FLUE, forge)
        document.node(
            "Bridge", document.mesh("Bridge", buildings.bridge()), (BRIDGE[0], FLOOR, BRIDGE[1]), parent=group
        )
        self.repeat("Well", props.well(), [(*SQUARE, 60)], group)
        self.repeat("Market stall", props.stall(RED), [(-15.5, -6, 20), (-7.6, -4.6, -45)], group)
        lamps = [(-10.6, -7), (-5.5, 4.2), (1, -0.4), (19, -0.4), (-13.6, 9), (-21, -2), (-12, 21)]
        self.repeat("Lamp post", props.lamp_post(), lamps, group)
        barrels = [(-17.8, -5.2), (-18.5, -4.4), (-5.2, -3.4), (-17, 6.4), (-4, -8.2), (-13.6, 22.4), (-0.8, 29)]
        self.repeat("Barrel", props.barrel(), barrels, group)
        crates = [(-13.2, -6.8, 10), (-9.6, -6, 40), (-16.2, 7, 25), (-12.6, 23, 5), (32.6, -19.6, 30), (36.4, 29.4, 0)]
        self.repeat("Crate", props.crate(), crates, group)
        rings = [(radius / 10, round(radius * 0.98)) for radius in range(15, 56, 6)]
        spots = [add(SQUARE, around(360 * (i + radius) / n, radius)[::2]) for radius, n in rings for i in range(n)]
        cobble = lathe([(0.31, -0.02), (0.25, 0.04)], 5, mix(STONE, CREAM, 0.35))[1:]
        self.scatter("Cobbles", cobble, spots, group, (0.85, 1.1), cast_shadow=False)

    def farm(self):
        document, group = self.document, self.document.node("Farm")
        (mill,) = self.repeat("Windmill", buildings.windmill(), [(*MILL, -14)], group, radius=5)
        sails = document.node(
            "Windmill sails", document.mesh("Sails", buildings.sails()), buildings.WINDMILL_HUB, parent=mill
        )
        document.spin(sails, SECONDS, -4, "z")
        frame, glass = buildings.greenhouse()
        (greenhouse,) = self.repeat("Greenhouse", frame, [(-15, 28, 15)], group, radius=4.6)
        document.node(
            "Greenhouse glass", document.mesh("Greenhouse glass", glass), parent=greenhouse, volumetric_shadow=True
        )
        self.repeat("Haystack", props.haystack(), [(41, -15), (43.5, -13.5), (27.5, -22)], group, radius=1.3)
        self.repeat(
            "Sheep", props.sheep(), [(-8, 38, 70), (-5, 36, 200), (-11, 36, 120), (-4, 41, 300), (-14, 39, 20)], group
        )
        fences = []
        for line in ([(-18, 34), (-9, 33.4), (-2.4, 33)], [(23, 4.6), (36, 4.4)], [(28.4, -3), (27.6, -7.4)]):
            posts = spaced(line, round(length(line) / props.FENCE_LENGTH))
            fences += [(*a, heading(*sub(b, a))) for a, b in pairwise(posts)]
        self.repeat("Fence", props.fence(), fences, group)
        wheat = [spot for field in valley.WHEAT for spot in field.rows(0.4)]
        self.scatter(
            "Wheat", plants.tuft(shade(STRAW, 0.85), shade(STRAW, 1.12), 0.95, 5), wheat, group, cast_shadow=False
        )
        ball = lump(Random(1), WHITE).scaled(0.4).moved(y=0.2)
        lavender = ball.painted(lambda point: mix(MOSS, LAVENDER, smoothstep(-0.1, 0.3, point[1])))
        lavender += plants.tuft(LAVENDER, shade(LAVENDER, 1.25), 0.45).scaled(1.3, 1).moved(y=0.4)
        self.scatter("Lavender", lavender.scaled(0.9), valley.LAVENDER_FIELD.rows(0.7), group)
        cabbages = valley.KITCHEN_GARDEN.rows(0.8) + valley.CABBAGE_FIELD.rows(0.9)
        cabbage = ball.scaled(0.7).painted(lambda point: mix(MOSS, LEAF, smoothstep(0, 0.3, point[1])))
        self.scatter("Cabbages", cabbage, cabbages, group, cast_shadow=False)

    def waterside(self):
        document, group = self.document, self.document.node("Waterside")
        document.node("River", document.mesh("River", valley.water(self.terrain)), parent=group, cast_shadow=False)
        document.node("Jetty", document.mesh("Jetty", props.jetty()), (0.4, 0.7, 31), 80, parent=group)
        document.node("Rowing boat", document.mesh("Rowing boat", props.boat()), (6.4, 0, 34.2), 60, parent=group)
        seats = props.log().turned(80).moved(-2.4, 0, -0.6) + props.log().turned(10).moved(z=2.6)
        (fire,) = self.repeat("Campfire", props.fire_pit() + seats, [CAMP], group)
        self.effects.flames("Campfire flames", (0, 0.35, 0), fire)
        self.effects.sparks("Campfire sparks", (0, 0.5, 0), fire)
        self.repeat("Tent", props.tent(mix(CREAM, OCHRE, 0.4)), [(34, 27, 10)], group, radius=2.2)

    def people(self):
        group = self.document.node("Villagers")
        outfits = {"red": (RED, STRAW), "teal": (TEAL, STRAW), "blue": (SLATE, TIMBER)}
        meshes = {name: self.document.mesh(f"Villager in {name}", villager(*pair)) for name, pair in outfits.items()}
        square = [add(SQUARE, around(turn, 3.6)[::2]) for turn in range(0, 720, 45)]
        bridge = [(1, 2.7), (2, 2.7), (22, 2.7), (23, 2.7), (23, 1.3), (22, 1.3), (2, 1.3), (1, 1.3)]
        mill = [(21, 2.6), (30, 0), (31.2, -5), (31.2, -13), (29.8, -13), (29.8, -5), (29, -1.2), (21, 1.4)]
        camp = [(20.4, 14), (21, 19.6), (28.4, 23.8), (30.6, 30), (31.8, 29.6), (29.4, 22.6), (22, 18.6), (21.6, 14)]
        garden = [(-11.8, 8), (-10.8, 20.6), (-2.6, 21.6), (-2, 25), (-0.8, 25), (-1.8, 20.4), (-9.6, 19.4), (-10.6, 8)]
        for name, outfit, route, start in (
            ("Baker", "red", square, 0.02), ("Smith", "blue", square, 0.17), ("Weaver", "teal", square, 0.37),
            ("Pedlar", "red", bridge, 0.2), ("Shepherd", "teal", bridge, 0.62), ("Miller", "red", mill, 0.07),
            ("Angler", "teal", camp, 0.46), ("Gardener", "blue", garden, 0.32),
        ):  # fmt: skip
            walker(self.document, name, meshes[outfit], route, SECONDS, self.floor, start, group)

    def wilds(self):
        document, terrain, group = self.document, self.terrain, self.document.node("Woods and meadows")

        def wooded(x, z, start):
            out = math.hypot(x - 6, z) + 12 * noise(x, z, 17, 20)
            is_free = all(math.dist((x, z), glade) > 15 for glade in GLADES) and _is_clear_of_cameras(x, z, 26)
            return smoothstep(start, start + 14, out) * is_free

        def wood(name, tree, spots):
            node = self.scatter(name, tree(0), spots, group, (0.75, 1.35))
            coarser = [document.mesh(f"{name} LOD{lod}", tree(lod)) for lod in (1, 2)]
            document.lods(node, list(zip(coarser, plants.TREE_LOD_SIZES)))
            for spot in spots:
                terrain.blot(spot[:2], 2.6, shade(MOSS, 0.85), cover=0.35, softness=0.7)

        for name, colour, count in (("Oak", LEAF, 50), ("Maple", RUST, 18), ("Birch", AMBER, 30)):
            spots = self.open_spots(count, 68, lambda x, z: wooded(x, z, 38), room=2.2)
            wood(f"{name} trees", lambda lod: plants.broadleaf(colour, lod), SET_TREES[name] + spots)
        wood("Pine trees", plants.pine, self.open_spots(560, 92, lambda x, z: wooded(x, z, 50), room=1.25))

        def by_water(x, z):
            return smoothstep(2.2, 1.2, valley.from_water(x, z)) * (abs(z - BRIDGE[1]) > 3)

        self.scatter(
            "Boulders",
            props.boulder(),
            self.open_spots(70, 60, lambda x, z: by_water(x, z) + 0.02, 0.4),
            group,
            (0.3, 1.1),
        )
        bushes = self.open_spots(80, 52, lambda x, z: _is_clear_of_cameras(x, z, 18), 0.6)
        self.scatter("Bushes", plants.bush(mix(LEAF, MOSS, 0.5)), bushes, group, (0.6, 1.1))
        small = {"cast_shadow": False}
        self.scatter("Reeds", plants.tuft(MOSS, LEAF, 1.1, 5), self.open_spots(260, 50, by_water), group, **small)
        self.scatter(
            "Grass", plants.tuft(), self.open_spots(2200, 54, lambda x, z: 0.4 + noise(x, z, 5, 21)), group, **small
        )
        for name, colour, seed in (("Daisies", WHITE, 22), ("Poppies", RED, 23)):
            spots = self.open_spots(220, 50, lambda x, z: noise(x, z, 6, seed) - 0.35)
            self.scatter(name, plants.flowers(colour), spots, group, **small)
        document.node("Mountains", document.mesh("Mountains", valley.mountains()), cast_shadow=False)


def showcase():
    scene = Showcase()
    for part in (scene.players, scene.village, scene.farm, scene.waterside, scene.people, scene.wilds):
        part()
    scene.terrain.add_to(scene.document, "Valley")
    return scene.document
