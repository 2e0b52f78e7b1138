# Runs each program in a JSON list, and prints for each what it would have done to which paths.
# The cmdlets that change files have stand-ins with the same parameters, which only record.
param($ProgramsFile, $Top)

function Add-Record($kind, $path, $recursive) { $null = $global:Records.Add(@{ kind = $kind; path = "$path"; recursive = [bool]$recursive }) }
function Get-FullPath($path) { $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path) }
function Get-Named($bound) {
    foreach ($path in $bound['LiteralPath']) { Get-FullPath $path }
    foreach ($path in @($bound['Path']) + $bound['FilePath'] | Where-Object { $_ }) {
        if ([WildcardPattern]::ContainsWildcardCharacters($path)) { Convert-Path $path } else { Get-FullPath $path }
    }
}

$transfer = 'foreach ($p in Get-Named $PSBoundParameters) { KEEPS
    $to = Get-FullPath $(if ($Destination) { $Destination } else { "." })
    Add-Record write $(if (Test-Path -LiteralPath $to -PathType Container) { Join-Path $to (Split-Path $p -Leaf) } else { $to }) }'
$write = 'foreach ($p in Get-Named $PSBoundParameters) { Add-Record write $p }'
$standIns = @{
    'Remove-Item' = 'foreach ($p in Get-Named $PSBoundParameters) { Add-Record delete $p $Recurse }'
    'Move-Item'   = $transfer.Replace('KEEPS', 'Add-Record move $p')
    'Copy-Item'   = $transfer.Replace('KEEPS', '')
    'Rename-Item' = 'foreach ($p in Get-Named $PSBoundParameters) {
        Add-Record move $p; if ($NewName -notmatch "[/\\]") { Add-Record write (Join-Path (Split-Path $p) $NewName) } }'
    'New-Item'    = 'foreach ($p in $Path ?? ".") { Add-Record write (Get-FullPath $(if ($Name) { Join-Path $p $Name } else { $p })) }'
    'Set-Content' = $write; 'Add-Content' = $write; 'Clear-Content' = $write; 'Out-File' = $write
    'Tee-Object'  = $write + '; if ($Variable) { Set-Variable $Variable $InputObject -Scope 1 }; $InputObject'
}
foreach ($name in $standIns.Keys) {
    $real = [Management.Automation.CommandMetadata](Get-Command $name)
    $proxy = [Management.Automation.ProxyCommand]
    $code = "$($proxy::GetCmdletBindingAttribute($real)) param($($proxy::GetParamBlock($real))) process { if (-not `$WhatIfPreference) { $($standIns[$name]) } }"
    Set-Item "function:global:$name" ([scriptblock]::Create($code))
}
@{ rm = 'Remove-Item'; mv = 'Move-Item'; cp = 'Copy-Item'; ls = 'Get-ChildItem' }.GetEnumerator() | ForEach-Object { Set-Alias $_.Key $_.Value } # as on Windows

# A redirection must reach the stand-in too, or nothing is safe to run.
$global:Records = [Collections.ArrayList]@()
Set-Location $Top
$null = 1 > probe
if ($Records.Count -ne 1 -or (Test-Path probe)) { throw 'a redirection has no stand-in' }

foreach ($Program in Get-Content -Raw $ProgramsFile | ConvertFrom-Json) {
    $global:Records, $Errors = [Collections.ArrayList]@(), $null
    while ((Get-Location -Stack).Count) { Pop-Location }
    Set-Location $Top
    $null = [Management.Automation.Language.Parser]::ParseInput($Program, [ref]$null, [ref]$Errors)
    $null = do { try { . ([scriptblock]::Create($Program)) *>&1 } catch {} } while ($false)
    ConvertTo-Json -Compress @{ records = $Records; errors = "$Errors" }
}
