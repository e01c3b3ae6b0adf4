"""Commits from before a project was converted to UTF-8."""

from tests.files.test_encodings import tree_text
from tests.merging.repository import commit, git, needs_git, scratch  # noqa: F401
from treewright.files import read_tree
from treewright_editor.cli import main


@needs_git
def test_git_reads_old_commits_in_the_encoding_that_its_settings_name(tmp_path, capsys):
    path = tmp_path / "a.bt.json"
    git("init", "-b", "main")
    assert main(["merge", "--setup"]) == 0
    path.write_bytes(tree_text("守卫").encode("gbk"))
    commit()
    git("checkout", "-b", "theirs")
    path.write_bytes(tree_text("守卫", "return self.name == '狼'").encode("gbk"))
    commit()
    git("checkout", "main")
    path.write_bytes(tree_text("哨兵").encode())
    assert main(["diff", "a.bt.json"]) == 1 and "git config treewright.encoding" in capsys.readouterr().err
    git("config", "treewright.encoding", "gbk")
    assert main(["diff", "a.bt.json"]) == 1 and "守卫" in capsys.readouterr().out
    commit()
    git("merge", "theirs", "-m", "Merge")
    merged = read_tree(path)[0]
    assert (merged.name, merged.root.update) == ("哨兵", "return self.name == '狼'")
