@echo off
rem Opens mhbench's page. The first time, it installs mhbench into this folder's own environment.
chcp 65001 >nul
pushd "%~dp0"
for %%P in ("py -3" "python" "python3") do (
    call %%~P -c "import sys; sys.exit(sys.version_info < (3, 11) or sys.maxsize < 2**32)" >nul 2>nul
    if not errorlevel 1 (
        set "FOUND=%%~P"
        goto found
    )
)
type launcher\no-python.txt
pause
exit /b 1

:found
call %FOUND% launcher\launch.py %*
if errorlevel 1 pause
