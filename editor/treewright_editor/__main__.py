import sys

from treewright_editor.cli import main

if __name__ == "__main__":
    sys.exit(main())
