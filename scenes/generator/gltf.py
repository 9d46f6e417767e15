"""Gathers a scene's nodes, meshes and one animation, and writes them as a GLB."""

import json
import math
import struct
from collections import defaultdict

from maths import aim, rotation, sub
from palette import WHITE, linear

_COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963


def _tidy(numbers):
    """Rounding hides the last bits, in which maths libraries differ. Adding zero turns -0 into 0."""
    return [round(number, 5) + 0 for number in numbers]


class Document:
    """Methods that add something return its index. Equal accessors, materials and images are stored once."""

    def __init__(self, name, animation="Play"):
        self._name = name
        self._lists = defaultdict(list)
        self._binary = bytearray()
        self._known = {}
        self._roots, self._lights, self._extensions = [], [], set()
        self._animation = {"name": animation, "channels": [], "samplers": []}

    def node(self, name, mesh=None, at=None, turn=None, scale=None, parent=None, **settings):
        """`turn` is a quaternion, or degrees about Y. Each setting becomes a `drawscope_` extra."""
        node = {"name": name}
        if mesh is not None:
            node["mesh"] = mesh
        if at:
            node["translation"] = _tidy(at)
        if turn:
            node["rotation"] = _tidy(turn if isinstance(turn, tuple) else rotation(turn))
        if scale:
            node["scale"] = _tidy(scale if isinstance(scale, tuple) else [scale] * 3)
        if settings:
            node["extras"] = {f"drawscope_{key}": value for key, value in settings.items()}
        index = self._add("nodes", node)
        (self._roots if parent is None else self._lists["nodes"][parent].setdefault("children", [])).append(index)
        return index

    def lods(self, node, coarser):
        """`coarser` holds each further mesh with the screen size under which it starts."""
        finest = self._lists["nodes"][node]
        ids = [self._add("nodes", {"name": self._lists["meshes"][mesh]["name"], "mesh": mesh}) for mesh, _ in coarser]
        self._extend(finest, "MSFT_lod", {"ids": ids})
        finest.setdefault("extras", {})["MSFT_screencoverage"] = _tidy([size**2 for _, size in coarser] + [0])

    def instances(self, node, places):
        """`places` holds each instance's position, degrees about Y and scale."""
        rows = [(at, rotation(turn), (scale,) * 3) for at, turn, scale in places]
        attributes = dict(zip(("TRANSLATION", "ROTATION", "SCALE"), map(self._accessor, zip(*rows))))
        self._extend(self._lists["nodes"][node], "EXT_mesh_gpu_instancing", {"attributes": attributes})

    def skin(self, node, joints, origins):
        """`origins` holds where each joint is in the mesh."""
        matrices = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for x, y, z in origins]
        skin = {"joints": joints, "inverseBindMatrices": self._accessor(matrices)}
        self._lists["nodes"][node]["skin"] = self._add("skins", skin)

    def camera(self, name, eye, target, degrees=45, parent=None):
        camera = {"name": name, "type": "perspective"}
        camera["perspective"] = {"yfov": round(math.radians(degrees), 5), "znear": 0.2}
        node = self.node(name, at=eye, turn=aim(sub(eye, target)), parent=parent)
        self._lists["nodes"][node]["camera"] = self._add("cameras", camera)

    def sun(self, towards, colour, lux):
        self._lights.append({"name": "Sun", "type": "directional", "color": _tidy(linear(colour)), "intensity": lux})
        node = self._lists["nodes"][self.node("Sun", turn=aim(towards))]
        self._extend(node, "KHR_lights_punctual", {"light": len(self._lights) - 1})

    def animate(self, node, path, seconds, keys):
        """Spreads `keys` evenly over `seconds`. The first is the node's pose at rest too."""
        times = [(seconds * key / (len(keys) - 1),) for key in range(len(keys))]
        if path == "rotation":
            keys = _shortest_way(keys)
        samplers = self._animation["samplers"]
        sampler = {"input": self._accessor(times, bounded=True), "output": self._accessor(keys)}
        if sampler not in samplers:
            samplers.append(sampler)
        self._animation["channels"].append({"sampler": samplers.index(sampler), "target": {"node": node, "path": path}})
        self._lists["nodes"][node][path] = _tidy(keys[0])

    def spin(self, node, seconds, turns, axis="y"):
        steps = 4 * abs(turns)
        keys = [rotation(**{axis: 360 * turns * step / steps}) for step in range(steps + 1)]
        self.animate(node, "rotation", seconds, keys)

    def mesh(self, name, faces, own_copy=False, morph=None):
        """One primitive a material. `own_copy` stores the data anew; `morph` maps a point to its morph target."""
        by_material = defaultdict(list)
        for face in faces:
            by_material[face.material].append(face)
        owner = len(self._lists["meshes"]) if own_copy else None
        primitives = [self._primitive(part, owner, morph) for part in by_material.values()]
        return self._add("meshes", {"name": name, "primitives": primitives})

    def image(self, image):
        view = self._once(image, "bufferViews", lambda: self._view(image.png))
        return self._once(view, "images", lambda: {"name": image.name, "mimeType": "image/png", "bufferView": view})

    def glb(self):
        root = {"asset": {"version": "2.0", "generator": "Drawscope's scene generator"}, "scene": 0}
        root["scenes"] = [{"name": self._name, "nodes": self._roots}]
        root |= self._lists | {"buffers": [{"byteLength": len(self._binary)}]}
        if self._animation["channels"]:
            root["animations"] = [self._animation]
        if self._lights:
            self._extend(root, "KHR_lights_punctual", {"lights": self._lights})
        if self._extensions:
            root["extensionsUsed"] = sorted(self._extensions)
        text = json.dumps(root, separators=(",", ":")).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._binary))
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def _add(self, kind, item):
        self._lists[kind].append(item)
        return len(self._lists[kind]) - 1

    def _once(self, key, kind, make):
        if (kind, key) not in self._known:
            self._known[kind, key] = self._add(kind, make())
        return self._known[kind, key]

    def _extend(self, item, extension, value):
        self._extensions.add(extension)
        item.setdefault("extensions", {})[extension] = value

    def _view(self, data, target=None):
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return view | ({"target": target} if target else {})

    def _accessor(self, rows, code="f", target=None, owner=None, bounded=False, normalized=False):
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*_tidy(row)) for row in rows)

        def make():
            accessor = {"bufferView": self._add("bufferViews", self._view(data, target)), "count": len(rows)}
            accessor |= {"componentType": _COMPONENT_TYPES[code], "type": _TYPES[len(rows[0])]}
            if bounded:
                columns = list(zip(*layout.iter_unpack(data)))
                accessor |= {"min": list(map(min, columns)), "max": list(map(max, columns))}
            return accessor | ({"normalized": True} if normalized else {})

        return self._once((data, layout.format, target, owner, bounded, normalized), "accessors", make)

    def _primitive(self, faces, owner, morph):
        vertices, indices = {}, []
        for face in faces:
            count = len(face.points)
            normals = (tuple(_tidy(normal)) for normal in face.normals or [face.normal()] * count)
            corners = zip(face.points, normals, face.colours, face.uvs or [None] * count, [face.joint] * count)
            ids = [vertices.setdefault(corner, len(vertices)) for corner in corners]
            indices += [(ids[corner],) for i in range(2, count) for corner in (0, i - 1, i)]
        points, normals, colours, uvs, joints = zip(*vertices)

        def stream(rows, code="f", **options):
            return self._accessor(rows, code, _VERTICES, owner, **options)

        attributes = {"POSITION": stream(points, bounded=True), "NORMAL": stream(normals)}
        if set(colours) != {WHITE}:
            rows = [[round(channel * 255) for channel in (*linear(colour), 1)] for colour in colours]
            attributes["COLOR_0"] = stream(rows, "B", normalized=True)
        if uvs[0]:
            attributes["TEXCOORD_0"] = stream(uvs)
        if joints[0] is not None:
            attributes["JOINTS_0"] = stream([(joint, 0, 0, 0) for joint in joints], "B")
            attributes["WEIGHTS_0"] = stream([(255, 0, 0, 0)] * len(joints), "B", normalized=True)
        primitive = {"attributes": attributes, "indices": self._accessor(indices, "H", _INDICES, owner)}
        if morph:
            primitive["targets"] = [{"POSITION": stream([sub(morph(p), p) for p in points], bounded=True)}]
        if material := faces[0].material:
            primitive["material"] = self._once(material, "materials", lambda: self._material(material))
        return primitive

    def _material(self, material):
        pbr = {"baseColorFactor": _tidy((*linear(material.colour), material.alpha))}
        pbr |= {"metallicFactor": 0, "roughnessFactor": material.roughness}
        if material.texture:
            image = self.image(material.texture)
            clamped = self._once("clamped", "samplers", lambda: {"wrapS": 33071, "wrapT": 33071})
            texture = self._once(image, "textures", lambda: {"source": image, "sampler": clamped})
            pbr["baseColorTexture"] = {"index": texture}
        written = {"name": material.name, "pbrMetallicRoughness": pbr, "alphaMode": material.alpha_mode}
        written |= {"emissiveFactor": _tidy(linear(material.glow)), "doubleSided": material.double_sided}
        if material.unlit:
            self._extend(written, "KHR_materials_unlit", {})
        return written


def _shortest_way(quaternions):
    """Negates keys as needed so that neighbours lie on the same side, for viewers that do not check."""
    keys = [quaternions[0]]
    for key in quaternions[1:]:
        keys.append(key if math.dist(key, keys[-1]) < math.sqrt(2) else tuple(-part for part in key))
    return keys
