@echo off
rem On Windows, double-click this file to open Logit Lab. Arguments go to `logitlab`.
setlocal DisableDelayedExpansion
if "%~1"=="" title Logit Lab
set status=1
if not exist "%~dp0bootstrap.py" goto zipped

rem Only a real Python answers 42. Windows has a `python` that just points to its store.
set python=py
py -c "from __future__ import annotations; raise SystemExit(42)" <nul >nul 2>nul
if "%errorlevel%"=="42" goto run
rem With pyenv it is a batch file, which would not come back to this one.
set python=python
"%ComSpec%" /d /c python -c "from __future__ import annotations; raise SystemExit(42)" <nul >nul 2>nul
if "%errorlevel%"=="42" goto run
type "%~dp0get-python.txt"
goto failed

:zipped
echo This file is still inside the ZIP. Right-click the ZIP, choose Extract All,
echo and open scripts\run.cmd in the new folder.
goto failed

:run
%python% "%~dp0bootstrap.py" run %*
set status=%errorlevel%
if "%status%"=="0" exit /b 0

:failed
rem After a double-click the window would close, and the message with it.
if "%~1"=="" pause
exit /b %status%
