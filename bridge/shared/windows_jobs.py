"""Starts a process outside the job object of its parent, whose members Windows may end when a host exits."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pywintypes
import win32api
import win32con
import win32job

assert sys.platform == "win32"


def start_outside_job(command: list[str]) -> int:
    """Its process id. Where there is no way out, it runs inside the job."""
    try:
        process = _start_suspended(command, subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # The job forbids leaving it.
        process = _start_suspended(command, 0)
    # Jobs nest, and leaving the innermost, such as that of a virtual environment's launcher, counts as success.
    handle = win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, process.pid)
    if win32job.IsProcessInJob(handle, None) and (pid := _start_through_wmi(command)):
        process.kill()
        return pid
    psutil.Process(process.pid).resume()
    return process.pid


def _start_suspended(command: list[str], flags: int) -> subprocess.Popen[bytes]:
    flags |= win32con.CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    null = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=null, stdout=null, stderr=null, creationflags=flags)


def _start_through_wmi(command: list[str]) -> int | None:
    """The WMI service becomes its parent, and it runs as the same user. None where a policy forbids that."""
    from win32com.client import GetObject

    with suppress(pywintypes.com_error):
        wmi = GetObject(r"winmgmts:root\cimv2")
        startup = wmi.Get("Win32_ProcessStartup").SpawnInstance_()
        startup.ShowWindow = win32con.SW_HIDE
        # The service has a job of its own, which limits memory.
        startup.CreateFlags = subprocess.CREATE_BREAKAWAY_FROM_JOB | win32con.CREATE_UNICODE_ENVIRONMENT
        startup.EnvironmentVariables = [f"{name}={value}" for name, value in os.environ.items()]
        processes = wmi.Get("Win32_Process")
        request = processes.Methods_("Create").InParameters.SpawnInstance_()
        request.CommandLine = subprocess.list2cmdline(command)
        request.CurrentDirectory = str(Path.cwd())
        request.ProcessStartupInformation = startup
        answer = processes.ExecMethod_("Create", request)
        if answer.ReturnValue == 0:
            return int(answer.ProcessId)
    return None
