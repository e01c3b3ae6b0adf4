/* Runs Treewright with the Python in the folder `python` beside this program.

   Python is loaded into this process, so that the taskbar and Task Manager show Treewright.
   With WINDOWED there is no console to complain in. The program then starts itself a second time to run
   Python, and if that ends badly, even by a crash, it shows what was printed in a message box. */

#include <windows.h>

#include <shellapi.h>
#include <shlwapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST 32768

/* Treewright starts its child processes with sys.executable, which must be a plain Python. */
#define PREPARE L"import sys; sys.executable = sys._base_executable = sys.prefix + r'\\python.exe'\n"
#define RUN L"from treewright_editor.cli import main; sys.exit(main())"
#if WINDOWED
#define SCRIPT PREPARE L"sys.stderr.reconfigure(encoding='utf-8', errors='backslashreplace')\n" RUN
#else
#define SCRIPT PREPARE RUN
#endif

static wchar_t program[LONGEST], folder[LONGEST];

static const wchar_t *tr(const wchar_t *english, const wchar_t *chinese) {
    return PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_CHINESE ? chinese : english;
}

/* The result lasts until the next call. */
static wchar_t *beside(const wchar_t *name) {
    static wchar_t path[2 * LONGEST];
    swprintf(path, ARRAYSIZE(path), L"%ls\\%ls", folder, name);
    return path;
}

static int complain(const wchar_t *what, const wchar_t *detail) {
    static wchar_t text[4 * LONGEST];
    swprintf(text, ARRAYSIZE(text), L"%ls\n\n%ls\n", what, detail);
#if WINDOWED
    SetProcessDPIAware();
    MessageBoxW(NULL, text, L"Treewright", MB_ICONERROR | MB_SETFOREGROUND);
#else
    static char bytes[sizeof text];
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD written;
    if (!WriteConsoleW(errors, text, wcslen(text), &written, NULL)) {
        WideCharToMultiByte(CP_ACP, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
        WriteFile(errors, bytes, strlen(bytes), &written, NULL);
    }
#endif
    return 1;
}

static const wchar_t *last_error(void) {
    static wchar_t text[512];
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(), 0, text,
                   ARRAYSIZE(text), NULL);
    return text;
}

/* Windows never says which DLL it could not find, so the build leaves a list of the files. */
static BOOL complained_of_missing_file(void) {
    FILE *list = _wfopen(beside(L"python\\files.txt"), L"r");
    char line[MAX_PATH];
    wchar_t name[MAX_PATH];
    BOOL missing = FALSE;
    if (!list) return FALSE;
    while (!missing && fgets(line, sizeof line, list)) {
        line[strcspn(line, "\n")] = 0;
        MultiByteToWideChar(CP_UTF8, 0, line, -1, name, ARRAYSIZE(name));
        missing = !PathFileExistsW(beside(name));
    }
    fclose(list);
    if (missing)
        complain(tr(L"Treewright cannot start, because this file is missing. Unpack the zip again, into a folder "
                    L"with a short path. If the file disappears again, look in your antivirus's quarantine.",
                    L"Treewright 无法启动，因为缺少下面的文件。请把压缩包重新解压到路径较短的文件夹。"
                    L"如果该文件再次消失，请查看杀毒软件的隔离区。"),
                 beside(name));
    return missing;
}

static int run_python(void) {
    /* Other programs' installers set these, and their plugins do not fit our Qt. */
    _wputenv(L"QT_PLUGIN_PATH=");
    _wputenv(L"QT_QPA_PLATFORM_PLUGIN_PATH=");
    AddDllDirectory(beside(L"python"));
    HMODULE python = LoadLibraryExW(beside(L"python\\" PYTHON_DLL), NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    int (*python_main)(int, wchar_t **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    if (!python_main) {
        const wchar_t *why = last_error();
        if (!complained_of_missing_file())
            complain(tr(L"Treewright cannot load its Python. Unpack the zip again.",
                        L"Treewright 无法加载自带的 Python。请重新解压压缩包。"), why);
        /* The user has been told, so the first process has nothing to add. */
        return WINDOWED ? 0 : 1;
    }
    int count;
    wchar_t **given = CommandLineToArgvW(GetCommandLineW(), &count);
    wchar_t *start[] = {program, L"-I", L"-c", SCRIPT};
    wchar_t **words = calloc(ARRAYSIZE(start) + count, sizeof *words);
    memcpy(words, start, sizeof start);
    memcpy(words + ARRAYSIZE(start), given + 1, (count - 1) * sizeof *words);
    return python_main(ARRAYSIZE(start) + count - 1, words);
}

#if WINDOWED
#define IS_WATCHED L"TREEWRIGHT_IS_WATCHED"

/* Not a pipe: a text editor that Treewright opens may inherit it, and hold it open. */
static HANDLE temporary_file(void) {
    wchar_t place[MAX_PATH + 1], path[MAX_PATH];
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    if (!GetTempPathW(ARRAYSIZE(place), place) || !GetTempFileNameW(place, L"tw", 0, path)) wcscpy(path, L"NUL");
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

/* As many whole lines from the end as fit in a message box on a small screen. */
static const wchar_t *last_lines(HANDLE file) {
    static wchar_t text[900];
    char bytes[ARRAYSIZE(text)] = "";
    DWORD read = 0;
    BOOL is_cut = GetFileSize(file, NULL) >= sizeof bytes;
    SetFilePointer(file, is_cut ? 1 - (LONG)sizeof bytes : 0, NULL, is_cut ? FILE_END : FILE_BEGIN);
    ReadFile(file, bytes, sizeof bytes - 1, &read, NULL);
    char *line_end = is_cut ? strchr(bytes, '\n') : NULL;
    MultiByteToWideChar(CP_UTF8, 0, line_end && line_end[1] ? line_end + 1 : bytes, -1, text, ARRAYSIZE(text));
    return text;
}

static int run(void) {
    if (_wgetenv(IS_WATCHED)) {
        _wputenv(IS_WATCHED L"=");
        return run_python();
    }
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    startup.hStdOutput = startup.hStdError = temporary_file();
    PROCESS_INFORMATION editor;
    DWORD status = 1;
    wchar_t what[200];
    _wputenv(IS_WATCHED L"=1");
    if (!CreateProcessW(program, _wcsdup(GetCommandLineW()), NULL, NULL, TRUE, 0, NULL, NULL, &startup, &editor))
        return complain(tr(L"Treewright cannot start.", L"Treewright 无法启动。"), last_error());
    WaitForSingleObject(editor.hProcess, INFINITE);
    GetExitCodeProcess(editor.hProcess, &status);
    if (status && !complained_of_missing_file()) {
        swprintf(what, ARRAYSIZE(what),
                 tr(L"Treewright could not start, or had to stop (status %lX). Ctrl+C copies this message.",
                    L"Treewright 未能启动或意外退出（状态 %lX）。按 Ctrl+C 可复制这条消息。"), status);
        complain(what, last_lines(startup.hStdError));
    }
    return status;
}

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, wchar_t *words, int show) {
#else
#define run run_python

int wmain(void) {
#endif
    GetModuleFileNameW(NULL, program, LONGEST);
    wcscpy(folder, program);
    *wcsrchr(folder, L'\\') = 0;
    /* A double click inside a zip unpacks only the file that was clicked. */
    if (!PathIsDirectoryW(beside(L"python")))
        return complain(
            tr(L"Treewright cannot start without the folder \"python\" beside it.",
               L"Treewright 无法启动：它旁边没有 python 文件夹。"),
            tr(L"If you are looking inside the zip, unpack it first: right-click the zip and choose Extract All. "
               L"To start Treewright from the desktop, put a shortcut there, not the program.",
               L"如果你是在压缩包里直接打开的，请先解压：右键单击压缩包，选择“全部解压缩”。"
               L"想从桌面启动，请在桌面上放快捷方式，不要移动程序本身。"));
    return run();
}
