"""What `spawn` tells the launcher."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["namespaces", "landlock", "sandbox-exec"]

SCRATCH = "/scratch"  # where the scratch folder appears, in a sandbox that has mounts
HOSTS = ".hosts"  # in the scratch folder, where /etc/hosts cannot be replaced
READY = b"\0"  # the launcher's report that all is set up; any other report is the text of an error

# What a program needs in order to load, and a JDK from a distribution in order to find its own settings.
SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/lib", "/bin", "/lib", "/lib64"),
    *("/etc/ld.so.cache", "/etc/ld-musl-*", "/etc/alternatives", "/etc/java*", "/etc/fonts", "/etc/crypto-policies"),
    *("/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/java", "/etc/pki/ca-trust", "/var/lib/ca-certificates"),
    *("/nix/store", "/gnu/store", "/sys/devices/system/cpu"),
)
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


@dataclass(frozen=True, slots=True)
class Plan:
    kind: Kind | None
    parent: int  # the command is killed once this process is gone
    command: list[str]  # empty for a trial, which only sets the sandbox up
    env: dict[str, str]
    scratch: str
    readable: list[str]
    mounts: dict[str, str]  # path inside -> writable folder outside
    memory_bytes: int
    hosts: str  # the text of the hosts file
    listeners: list[tuple[str, int]]  # addresses inside, whose sockets are sent back to the parent in this order
    open_network: bool  # on macOS, where single hosts cannot be opened
