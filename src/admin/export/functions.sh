# shellcheck shell=sh
set -euf

stop() {
    echo "$*" >&2
    exit 1
}

show() {
    sacctmgr --noheader --parsable2 show "$@"
}

# Some releases fail where there is nothing left to change.
change() {
    answer=$(sacctmgr --immediate "$@" 2>&1) || case $answer in
        *'Nothing modified'* | *'Nothing new added'* | *'has not changed'*) ;;
        *) stop "sacctmgr $*: $answer" ;;
    esac
}

# Usage: choose_cluster [NAME]. Without a name, the database must have only one.
choose_cluster() {
    clusters=$(show cluster format=cluster)
    cluster=${1:-$clusters}
    case $cluster in
        '' | *[[:space:]]*) stop "Name the cluster, as in: sh $0 CLUSTER" ;;
    esac
    echo "$clusters" | grep -qixF -- "$cluster" || stop "The database has no cluster $cluster."
}

need_resource() {
    show tres format=type,name | tr '|' / | grep -qixF -- "$1" ||
        stop "The QOS exist, without limits or grants so far. Add $1 to AccountingStorageTRES," \
            "restart slurmctld, and run this again."
}

need_plugin() {
    scontrol show config | grep -q '^JobSubmitPlugins.*lua' ||
        stop "The other QOS are not granted yet, since only the plugin keeps users from choosing them." \
            "Install it, restart slurmctld, and run this again."
}

# Usage: lacking account|user QOS PATTERN. Prints each account that lacks the QOS, or has a user who does.
lacking() {
    rows=$(show assoc where cluster="$cluster" format=account,user,qos) || exit
    echo "$rows" | while IFS='|' read -r account user granted; do
        case $1:$user in account:?* | user:) continue ;; esac
        case ,$granted, in *,"$2",*) continue ;; esac
        # All accounts inherit from root, so no pattern may reach it by chance.
        case $account:$3 in root:root) ;; root:*) continue ;; esac
        # shellcheck disable=SC2254 # It is a pattern.
        case $account in $3) echo "$account" ;; esac
    done | uniq
}

# Usage: grant QOS PATTERN. Accounts come first, since most users inherit from them.
grant() {
    for level in account user; do
        accounts=$(lacking "$level" "$1" "$2")
        [ -z "$accounts" ] || echo "$accounts" | while read -r account; do
            change modify "$level" where cluster="$cluster" account="$account" set "qos+=$1"
        done
    done
    # For accounts to come. It is last, since a running slurmctld may not pass it on to the others.
    [ "$2" != '*' ] || grant "$1" root
    # An account that does not exist lacks nothing.
    case $2 in *'*'*) return 0 ;; esac
    [ -n "$(show assoc where cluster="$cluster" account="$2" format=account)" ] ||
        echo "There is no account $2 to grant $1 to." >&2
}
