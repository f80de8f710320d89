import gzip
import io
import tarfile
import zipfile

import pytest

from pipeline.sources.archives import Allowance, members


def unpacked(name, data):
    found = members(io.BytesIO(data), name, Allowance(len(data)))
    return {member.name: member.open().read() for member in found}


@pytest.mark.parametrize("first", ["PK league/g.gcg", "BZ-open.gcg"])
@pytest.mark.parametrize("dialect", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("name", ["a.tar", "misnamed.gz"])
def test_a_tar_archive_may_start_with_any_name(first, dialect, name):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=dialect) as archive:
        archive.addfile(tarfile.TarInfo(first))
    assert unpacked(name, buffer.getvalue()) == {first: b""}


def test_mustard_does_not_make_a_text_a_tar_archive():
    text = b" " * 256 + b"mustard" + b" " * 600
    assert unpacked("words.txt.gz", gzip.compress(text)) == {"words.txt": text}


@pytest.mark.parametrize("names", [[], ["g.gcg"]])
def test_a_zip_file_is_known_by_its_content(names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    assert list(unpacked("misnamed.tar", buffer.getvalue())) == names
