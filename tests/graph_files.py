"""Writers of small compiled word lists. A word is a sequence of tile numbers."""

import struct


def numbered(words, letters, first):
    """Tiles of several characters are set apart by hyphens: `CH-E`."""
    return [
        [letters.index(tile) + first for tile in (word.split("-") if "-" in word else word)] for word in words
    ]


def tree_nodes(words):
    """Each is [tile, accepts, is_last, first child], the root first."""
    nodes = [[0, False, True, 0]]
    pending = [(0, [tuple(word) for word in words])]
    for parent, rests in pending:
        tiles = sorted({rest[0] for rest in rests if rest})
        nodes[parent][3] = len(nodes) if tiles else 0
        for tile in tiles:
            below = [rest[1:] for rest in rests if rest[:1] == (tile,)]
            pending.append((len(nodes), below))
            nodes.append([tile, () in below, tile == tiles[-1], 0])
    return nodes


def kwg_of(nodes):
    packed = (tile << 24 | accepts << 23 | is_last << 22 | child for tile, accepts, is_last, child in nodes)
    return struct.pack(f"<{len(nodes)}I", *packed)


def kwg(words, letters):
    return kwg_of(tree_nodes(numbered(words, letters, 1)))


def old_dawg(words, letters, playability=bytes(3)):
    return b"".join(
        child.to_bytes(3) + bytes([tile | accepts << 5 | is_last << 6]) + playability
        for tile, accepts, is_last, child in tree_nodes(numbered(words, letters, 0))
    )


def dawg(words, letters, digest=bytes(16)):
    alphabet = "".join(f"{letter} " for letter in letters).encode()
    header = b"\1" + digest + len(words).to_bytes(3) + bytes([len(letters)]) + alphabet
    return header + b"".join(
        child.to_bytes(3) + bytes([tile | is_last << 6]) + (256 * accepts).to_bytes(3)
        for tile, accepts, is_last, child in tree_nodes(numbered(words, letters, 0))
    )
