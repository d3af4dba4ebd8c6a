#!/usr/bin/env python3
"""Makes a tarball of aat that runs wherever it is unpacked, on x86-64 Linux with glibc 2.28.

It builds with conda-forge's compiler against that glibc, and puts every other library that the
programs load into lib/aat, where they find it by a relative path.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any, Union

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/portable"
TOOLS = BUILD / "tools"
GLIBC = (2, 28)
PACKAGES = [
    "gcc_linux-64", "gxx_linux-64", "sysroot_linux-64=%d.%d" % GLIBC, "patchelf", "pkg-config",
    "libcurl", "libnghttp2", "openssl", "yaml", "pcre2", "luajit", "libprotobuf", "libmicrohttpd",
    "expat", "libzip", "zlib", "brotli", "zstd",
]
PART_OF_GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d+")
# These packages of GCC's runtime come without their licence, which Debian has.
GCC_LICENCES = ["/usr/share/common-licenses/GPL-3", "/usr/share/doc/libgcc-s1/copyright"]


def run(*command: Union[str, Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def tool(name: str) -> Path:
    return TOOLS / "bin" / f"x86_64-conda-linux-gnu-{name}"


def build(stage: Path) -> None:
    run("micromamba", "install" if TOOLS.exists() else "create", "--yes", "--quiet", "--prefix",
        TOOLS, "--override-channels", "--channel", "conda-forge", *PACKAGES)
    os.environ["PKG_CONFIG_LIBDIR"] = str(TOOLS / "lib/pkgconfig")
    relative_paths = f"-ffile-prefix-map={ROOT}/="
    run("cmake", "--preset", "release", "-S", ROOT, "-B", BUILD, "-G", "Ninja",
        f"-DCMAKE_C_COMPILER={tool('gcc')}", f"-DCMAKE_CXX_COMPILER={tool('g++')}",
        f"-DPKG_CONFIG_EXECUTABLE={TOOLS}/bin/pkg-config", f"-DCMAKE_PREFIX_PATH={TOOLS}",
        "-DAAT_STATIC_PROTOBUF=OFF", f"-DCMAKE_C_FLAGS={relative_paths}",
        f"-DCMAKE_CXX_FLAGS={relative_paths}")
    subprocess.run(["cmake", "--build", BUILD, "--parallel", str(os.cpu_count())], check=True)
    run("cmake", "--install", BUILD, "--strip", "--prefix", stage)


def libraries_of(programs: list[Path]) -> set[str]:
    """All that the programs load, directly or not, but for glibc."""
    found: set[str] = set()
    waiting = list(programs)
    while waiting:
        for name in run(TOOLS / "bin/patchelf", "--print-needed", waiting.pop()).split():
            if name not in found and not PART_OF_GLIBC.fullmatch(name):
                found.add(name)
                waiting.append(TOOLS / "lib" / name)
    return found


def forget_build_folder(file: Path) -> None:
    """OpenSSL and others read settings and load plugins from where they were installed. On a
    user's machine that place might be anybody's, so it becomes one that only root can make."""
    def moved(text: re.Match[bytes]) -> bytes:
        # libcurl names its own roots in the error that a system without any gets.
        path = text[0].replace(bytes(TOOLS / "ssl/cacert.pem"), b"/etc/ssl/cert.pem")
        return path.replace(bytes(TOOLS), b"/nonexistent").ljust(len(text[0]), b"\0")

    file.write_bytes(re.sub(re.escape(bytes(TOOLS)) + rb"[^\0]*", moved, file.read_bytes()))


def relocate(file: Path, library_folder: str) -> None:
    forget_build_folder(file)
    # Unlike a RUNPATH, an RPATH comes before the user's LD_LIBRARY_PATH.
    run(TOOLS / "bin/patchelf", "--force-rpath", "--set-rpath", library_folder, file)


def check_symbol_versions(file: Path) -> None:
    needs = run(tool("readelf"), "--version-info", "--wide", file).partition("Version needs")[2]
    for version in re.findall(r"Name: GLIBC_(\S+)", needs):
        numbers = re.fullmatch(r"(\d+)\.(\d+)[.\d]*", version)
        if not numbers or (int(numbers[1]), int(numbers[2])) > GLIBC:
            sys.exit(f"{file.name} needs GLIBC_{version}, and the limit is %d.%d" % GLIBC)


def copy_licence(package: dict[str, Any], folder: Path) -> None:
    """With the recipe, which says where the source is and holds the patches to it."""
    info = Path(package["extracted_package_dir"]) / "info"
    shutil.copytree(info / "recipe", folder / "recipe")
    if (info / "licenses").is_dir():
        shutil.copytree(info / "licenses", folder, dirs_exist_ok=True)
    elif "GCC-exception" in package["license"]:
        for file in GCC_LICENCES:
            shutil.copy(file, folder)
    else:
        sys.exit(f"{package['name']} comes without its licence")


def copy_licences(libraries: set[str], folder: Path) -> None:
    unowned = {str((TOOLS / "lib" / name).resolve().relative_to(TOOLS)) for name in libraries}
    index = ["The libraries in lib/aat are conda-forge's builds of these packages. Each folder",
             "here has a package's licence, and the recipe that names its source.", ""]
    for record in sorted(TOOLS.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if unowned.intersection(package["files"]):
            unowned.difference_update(package["files"])
            copy_licence(package, folder / package["name"])
            index.append(f"{package['name']} {package['version']}: {package['license']}")
    if unowned:
        sys.exit(f"no package, and so no licence, for {', '.join(sorted(unowned))}")
    (folder / "README").write_text("\n".join(index) + "\n")


def bundle(stage: Path) -> None:
    programs = sorted(stage.glob("bin/*"))
    libraries = libraries_of(programs)
    (stage / "lib/aat").mkdir(parents=True)
    for name in libraries:
        copy = stage / "lib/aat" / name
        run(tool("strip"), "--strip-unneeded", "-o", copy, TOOLS / "lib" / name)
        relocate(copy, "$ORIGIN")
        check_symbol_versions(copy)
    for program in programs:
        relocate(program, "$ORIGIN/../lib/aat")
        check_symbol_versions(program)
        run(program, "--version")
    copy_licences(libraries, stage / "share/doc/aat/libraries")


def owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode &= 0o755
    return member


def main(tarball: Path) -> None:
    if not shutil.which("micromamba"):
        sys.exit("The portable tarball needs micromamba on the PATH, to fetch conda-forge's "
                 "compiler and libraries. Nothing else in this project does.")
    stage = BUILD / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    build(stage)
    bundle(stage)
    with tarfile.open(tarball, "w:gz", compresslevel=6) as archive:
        archive.add(stage, tarball.name.removesuffix(".tar.gz"), filter=owned_by_root)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
