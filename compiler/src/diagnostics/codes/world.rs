//! Mistakes in world files.

codes! { World:
    Error WORLD_SYNTAX = "world-syntax" {
        title: "A world file is not the TOML that is expected",
        explanation: "A world file is TOML: text stands in quotes, numbers do not, and a key is \
            given once. An ID is text. Each region, city and piece needs its `id` and `at`.",
        wrong: "fog = no\n",
        right: "fog = false\n",
    }
    Error WORLD_KEY = "world-key" {
        title: "A key does not belong here",
        explanation: "Keys are in lower case, and each belongs to the nearest `[heading]` above \
            it. `width`, `height`, `water` and `cities` are for a world with no `map`.",
        wrong: "widht = 40\n",
        right: "width = 40\n",
    }
    Error WORLD_VALUE = "world-value" {
        title: "A key cannot have this value",
        explanation: "The message says what the key takes.",
        wrong: "[rules]\ncapture = 150\n",
        right: "[rules]\ncapture = 100\n",
    }
    Error WORLD_MAP = "world-map" {
        title: "The map is not a rectangle of land and sea",
        explanation: "Each row of the map has the same number of cells, `+` for land and `.` for \
            sea. Indentation and blank lines do not count.",
        wrong: "map = \"\"\"\n....\n.++\n....\n\"\"\"\n",
        right: "map = \"\"\"\n....\n.++.\n....\n\"\"\"\n",
    }
    Error WORLD_ID = "world-id" {
        title: "An ID is malformed, or belongs to nothing",
        explanation: "A region's ID is two digits. A city's is its continent's and two more. \
            A piece's is that of the city that made it, the code of its kind and a serial, \
            as in \"1205-02-007\".",
        wrong: "map = \".++.\"\n[[city]]\nid = \"125\"\nat = [2, 1]\n",
        right: "map = \".++.\"\n[[city]]\nid = \"1205\"\nat = [2, 1]\n",
    }
    Error WORLD_PLACE = "world-place" {
        title: "Something stands where it cannot",
        explanation: "`at` is [x, y], from [1, 1] at the top left. Cities are on land, ships at \
            sea or in a port of their seat, and land pieces on land or aboard a transport. \
            The two seats never share a cell.",
        wrong: "map = \".++.\"\n[[city]]\nid = \"1205\"\nat = [1, 1]\n",
        right: "map = \".++.\"\n[[city]]\nid = \"1205\"\nat = [2, 1]\n",
    }
    Error WORLD_DUPLICATE = "world-duplicate" {
        title: "An ID, a name or a cell is used twice",
        explanation: "Each ID belongs to one object, and so does each of a seat's names. \
            Continents and oceans share one range of IDs. A cell holds one city at most.",
        wrong: "map = \".++.\"\n[[continent]]\nid = \"12\"\nat = [2, 1]\n\
            [[ocean]]\nid = \"12\"\nat = [1, 1]\n",
        right: "map = \".++.\"\n[[continent]]\nid = \"12\"\nat = [2, 1]\n\
            [[ocean]]\nid = \"17\"\nat = [1, 1]\n",
    }
    Error WORLD_LIMIT = "world-limit" {
        title: "A world is past a limit",
        explanation: "A map is at most 256 by 256, with 99 regions and 99 cities on a continent. \
            A player has at most as many pieces as the rule `pieces` allows.",
        wrong: "map = \"+\"\nrules.pieces = 0\n[[city]]\nid = \"1205\"\nat = [1, 1]\nowner = 1\n\
            [[piece]]\nid = \"1205-01-001\"\nat = [1, 1]\nowner = 1\n",
        right: "map = \"+\"\nrules.pieces = 1\n[[city]]\nid = \"1205\"\nat = [1, 1]\nowner = 1\n\
            [[piece]]\nid = \"1205-01-001\"\nat = [1, 1]\nowner = 1\n",
    }
}
