"""Seeded random Java, and Java too long for one JVM method once it has been through dex."""

import random

_TYPES = ("int", "long", "float", "double")
_LITERALS = {
    "int": ("0", "1", "-1", "77", "0x3f800000", "40000", "Integer.MIN_VALUE"),
    "long": ("0L", "1L", "-5L", "0x3ff0000000000000L", "Long.MAX_VALUE"),
    "float": ("0f", "1f", "-0f", "2.5f", "Float.NaN"),
    "double": ("0d", "1d", "-7.25", "1e18", "Double.NaN"),
}
_LOCALS = 4


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def pick(self, *options):
        return self.random.choice(options)

    def variable(self, kind):
        return f"{kind[0]}{self.random.randrange(_LOCALS)}"

    def value(self, kind, depth=2):
        if depth == 0:
            return self.pick(self.variable(kind), self.variable(kind), self.pick(*_LITERALS[kind]))
        left, right = self.value(kind, depth - 1), self.value(kind, 0)
        bitwise = ("&", "|", "^", "<<", ">>", ">>>") if kind in ("int", "long") else ()
        return self.pick(
            f"({left} {self.pick('+', '-', '*', *bitwise)} {right})",
            f"({left} {self.pick('+', '/', '%')} {self.variable(kind)})",
            f"(({kind}) {self.value(self.pick(*_TYPES), depth - 1)})",
            f"({self.condition()} ? {left} : {right})",
            f"{kind}s[{self.variable('int')} & 3]",
            left,
        )

    def condition(self):
        kind = self.pick(*_TYPES)
        comparison = f"{self.variable(kind)} {self.pick('<', '<=', '==', '!=', '>', '>=')} {self.value(kind, 0)}"
        return self.pick(comparison, comparison, f"o {self.pick('==', '!=')} null", f"o == {kind}s")

    def block(self, depth):
        return "{ " + " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + " }"

    def statement(self, depth):
        kind = self.pick(*_TYPES)
        if depth == 0 or self.random.random() < 0.4:
            return self.pick(
                f"{self.variable(kind)} = {self.value(kind)};",
                f"{self.variable(kind)} += {self.value(kind)};",
                f"{self.variable(kind)} = {self.value(kind, 0)};",
                f"{kind}s[{self.variable('int')} & 3] = {self.value(kind, 1)};",
                f"o = {self.condition()} ? null : {kind}s;",
                f"if (o instanceof {kind}[]) {self.variable(kind)} = (({kind}[]) o)[1];",
            )
        return self.compound(depth - 1)

    def compound(self, depth):
        self.names += 1
        name, first, second = f"n{self.names}", self.block(depth), self.block(depth)
        return self.pick(
            f"if ({self.condition()}) {first} else {second}",
            f"for (int {name} = 0; {name} < 3; {name}++) {{ {first} if ({self.condition()}) continue; {second} }}",
            f"try {{ {first} i0 += ((int[]) o)[i1 & 7]; }} catch (RuntimeException {name}) {second}",
            f"try {first} finally {second}",
            f"switch (i2 & 7) {{ case 0: case 1: {first} case 3: {second} break; default: i3++; }}",
            f"synchronized (ints) {first}",
        )

    def method(self, name):
        variables = [(kind, f"{kind[0]}{i}") for kind in _TYPES for i in range(_LOCALS)]
        lines = [f"{kind} {var} = {self.pick('seed', *_LITERALS[kind])};" for kind, var in variables]
        lines += [f"{kind}[] {kind}s = {{1, 2, 3, 4}};" for kind in _TYPES]
        lines += ["Object o = null;"]
        lines += [f"try {self.block(3)} catch (ArithmeticException zero) {{ i0--; }}" for _ in range(4)]
        results = ", ".join([*(var for _, var in variables), *(f"{kind}s" for kind in _TYPES), "o"])
        body = "\n".join(lines)
        return f"static int {name}(int seed) {{\n{body}\nreturn Arrays.deepHashCode(new Object[] {{{results}}});\n}}"


def random_program(seed, methods):
    """The class programs.Generated. It calls each method often enough to have it compiled."""
    writer = _Writer(seed)
    names = [f"m{number}" for number in range(methods)]
    calls = [f"h = 0; for (int i = -5; i < 400; i++) h = h * 31 + {name}(i); Out.print(h);" for name in names]
    main = "public static void main(String[] args) { int h;\n" + "\n".join(calls) + "}"
    members = "\n".join([main, *map(writer.method, names)])
    return f"package programs;\nimport java.util.Arrays;\npublic final class Generated {{\n{members}\n}}"


def long_program():
    """The class programs.Long64: a loop and a handler around more code than fits a method after translation."""
    steps = "\n".join(f"a = b * a + c[i] / (i + {k % 5 + 1}); b ^= a - c[{k % 3}];" for k in range(2300))
    table = ", ".join(str(k * 7919) for k in range(7000))
    return f"""package programs;
        public final class Long64 {{
          static final int[] TABLE = {{{table}}};
          public static void main(String[] args) {{
            Out.print(run(Out.opaque(new int[] {{3, 5, 8}}), 0.5), java.util.Arrays.hashCode(TABLE));
          }}
          static double run(int[] c, double real) {{
            int a = 1, b = 2, i = 0;
            long wide = 3;
            for (; i < 5; i++) {{
              try {{ {steps} }} catch (ArrayIndexOutOfBoundsException past) {{ wide += past.getMessage().length(); }}
              real += a;
            }}
            return real + b + wide;
          }}
        }}"""
