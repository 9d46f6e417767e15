"""Skinned villagers, who walk round closed routes."""

from maths import cos, heading, length, rotation, rounded, sin, spaced, sub
from mesh import box, join, lathe
from palette import CREAM, IRON, SKIN, STRAW, TIMBER, shade

# Each joint's parent, and its place in the mesh.
_SKELETON = {
    "Hips": (None, (0, 0.85, 0)),
    "Spine": ("Hips", (0, 0.95, 0)),
    "Arm.L": ("Spine", (0.28, 1.33, 0)),
    "Arm.R": ("Spine", (-0.28, 1.33, 0)),
    "Thigh.L": ("Hips", (0.11, 0.82, 0)),
    "Thigh.R": ("Hips", (-0.11, 0.82, 0)),
    "Shin.L": ("Thigh.L", (0.11, 0.45, 0)),
    "Shin.R": ("Thigh.R", (-0.11, 0.45, 0)),
}
_KEYS_A_STRIDE = 8
_STRIDE_METRES = 1.25


def villager(coat, hat=STRAW):
    head = lathe([(0.09, 1.4), (0.18, 1.5), (0.18, 1.7)], 8, SKIN) + box(0.05, 0.07, 0.08, SKIN).moved(0, 1.53, 0.18)
    head += join(box(0.035, 0.045, 0.02, IRON).moved(x, 1.59, 0.165) for x in (-0.06, 0.06))
    head += lathe([(0.36, 1.67), (0.19, 1.73), (0.15, 1.87), (0, 1.9)], 8, hat)
    chest = lathe([(0.21, 0.95), (0.26, 1.32), (0.1, 1.43)], 8, coat) + lathe([(0.19, 1.37), (0.13, 1.46)], 8, CREAM)
    skirt = lathe([(0.3, 0.66), (0.21, 0.95)], 8, coat) + lathe([(0.235, 0.91), (0.225, 0.99)], 8, TIMBER)
    parts = {"Hips": skirt.scaled(1, 1, 0.8), "Spine": chest.scaled(1, 1, 0.75) + head}
    for side, sign in (("L", 1), ("R", -1)):
        arm = box(0.11, 0.48, 0.12, shade(coat, 0.9), 1.25).moved(y=0.88) + box(0.09, 0.12, 0.1, SKIN).moved(y=0.76)
        boot = box(0.13, 0.46, 0.14, TIMBER) + box(0.135, 0.1, 0.25, TIMBER).moved(z=0.05)
        parts[f"Arm.{side}"] = arm.moved(0.3 * sign)
        parts[f"Thigh.{side}"] = box(0.14, 0.42, 0.15, IRON, 1.15).moved(0.11 * sign, 0.42)
        parts[f"Shin.{side}"] = boot.moved(0.11 * sign)
    return join(parts[joint].bound_to(index) for index, joint in enumerate(_SKELETON))


def rig(document, name, mesh, parent=None, at=None, turn=None):
    """Adds a figure with its own skeleton. Returns the node that carries the skeleton, and the joints by name."""
    root = document.node(f"{name} rig", at=at, turn=turn, parent=parent)
    joints = {}
    for joint, (above, origin) in _SKELETON.items():
        offset = sub(origin, _SKELETON[above][1]) if above else origin
        joints[joint] = document.node(joint, at=offset, parent=joints.get(above, root))
    # glTF wants a skinned mesh at the root, as only its joints place it.
    document.skin(document.node(name, mesh), list(joints.values()), [origin for _, origin in _SKELETON.values()])
    return root, joints


def walker(document, name, mesh, route, seconds, floor=lambda x, z: 0, start=0, parent=None):
    """Walks once round `route`, whose corners are (x, z), from the share `start` of the way along it."""
    root, joints = rig(document, name, mesh, parent)
    line = rounded(route, closed=True)
    line.append(line[0])
    strides = round(length(line) / _STRIDE_METRES)
    spots = spaced(line, strides * 3)[:-1]
    first = round(start * len(spots))
    spots = spots[first:] + spots[:first]
    turns = [rotation(heading(*sub(spots[(i + 1) % len(spots)], spots[i - 1]))) for i in range(len(spots))]
    document.animate(root, "translation", seconds, [(x, floor(x, z), z) for x, z in spots + spots[:1]])
    document.animate(root, "rotation", seconds, turns + turns[:1])

    phases = [360 * (key % _KEYS_A_STRIDE) / _KEYS_A_STRIDE for key in range(strides * _KEYS_A_STRIDE + 1)]

    def swing(joint, degrees_at):
        document.animate(joints[joint], "rotation", seconds, [rotation(x=degrees_at(phase)) for phase in phases])

    for side, lag in (("L", 0), ("R", 180)):
        swing(f"Thigh.{side}", lambda phase: -4 - 24 * cos(phase + lag))
        swing(f"Shin.{side}", lambda phase: 6 + 42 * max(0, -sin(phase + lag + 20)))
        swing(f"Arm.{side}", lambda phase: 26 * cos(phase + lag))
